package dev.jceed.internal.annotation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that returns a changed copy and leaves its receiver as it was, so that dropping the result is a mistake.
 * Error Prone and IntelliJ IDEA know the annotation by its simple name, in any package, so users need no library for it.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.CLASS)
public @interface CheckReturnValue {}
