/**
 * What a backend does for the API, and the command queue that all backends share. The API has checked every argument and
 * holds the context's lock, so nothing here checks or locks.
 */
package dev.jceed.internal.backend;
