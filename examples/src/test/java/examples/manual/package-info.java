/** Holds the manual to the product: its Java compiles and runs, and its links lead somewhere. */
package examples.manual;
