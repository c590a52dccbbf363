/**
 * Numbered programs, each whole in one file, so that it can be copied and run with the source launcher. Each takes a
 * backend's resource as its only argument, and without one uses the default backend.
 */
package examples;
