package dev.jceed.internal.annotation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Promises that the arrays in a class's final fields, and those that its lambdas capture, never change once physics can
 * read them. An apply then does not check them. A class that holds an array of the user's must not have this annotation.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface ConstantArrays {}
