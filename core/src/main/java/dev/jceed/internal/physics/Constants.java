package dev.jceed.internal.physics;
import java.util.List;
import java.util.function.BooleanSupplier;
final class Constants {
    record Watch(String name, BooleanSupplier unchanged) {}
    Constants(Access access) {}
    List<Watch> watches() { return List.of(); }
}
