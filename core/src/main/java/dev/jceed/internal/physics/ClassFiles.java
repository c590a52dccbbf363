package dev.jceed.internal.physics;
final class ClassFiles {
    static String shortName(Class<?> type) { return type.getSimpleName(); }
    static boolean isPlatform(Class<?> type) { return type.getClassLoader() == null; }
}
