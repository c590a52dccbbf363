package examples;

import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.device.Device;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.device.DeviceModule;
import dev.jceed.device.DeviceStream;
import dev.jceed.device.Grid;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Kernels of your own and an operator, working on the same device memory. It needs a GPU.
 *
 * <p>One kernel samples f(x) = x^2 on [0, 1], the mass operator makes M f, and another kernel multiplies the two. The
 * products sum to the integral of f^2, which is 1/5. Nothing crosses to the host until that last sum.
 */
public final class Example4OwnKernel {
    /** The part of the language that CUDA and HIP share, so one text serves both vendors. */
    private static final String KERNELS = """
            extern "C" __global__ void sample(double* f, int count) {
              int i = blockIdx.x * blockDim.x + threadIdx.x;
              double x = i / (count - 1.0);
              if (i < count) f[i] = x * x;
            }

            extern "C" __global__ void multiply(double* target, const double* factor, int count) {
              int i = blockIdx.x * blockDim.x + threadIdx.x;
              if (i < count) target[i] *= factor[i];
            }
            """;

    private Example4OwnKernel() {}

    public static void main(String[] arguments) {
        try (Ceed ceed = arguments.length == 0 ? Ceed.open() : Ceed.open(arguments[0])) {
            String card = ceed.device().name();
            System.out.printf(Locale.ROOT, "%s: integral %.12f, exact %.12f%n", card, integral(ceed, 1000), 0.2);
        }
    }

    static double integral(Ceed ceed, int cells) {
        // Quadratic elements of equal length have equally spaced nodes.
        int count = 2 * cells + 1;
        int[] numbers =
                IntStream.range(0, 3 * cells).map(i -> i / 3 * 2 + i % 3).toArray();
        Restriction nodes = Restriction.interleaved(3, 1, count, numbers);
        Basis basis = Basis.lagrange(1, 2, Quadrature.gauss(3));
        record Mesh(double cellLength) {}
        QFunction mass = QFunction.named("mass")
                .parameters(new Mesh(1.0 / cells))
                .input("u", 1, INTERP)
                .input("weights", 1, WEIGHT)
                .output("v", 1, INTERP)
                .body((mesh, u, weights, v) -> v[0] = weights[0] * mesh.cellLength() / 2 * u[0]);

        try (Arena arena = Arena.ofConfined()) {
            Device device = ceed.device();
            DeviceModule module = device.compile(KERNELS, arena);
            DeviceStream stream = device.createStream(arena);
            DeviceBuffer f = device.allocate((long) Double.BYTES * count, arena);
            DeviceBuffer products = device.allocate(f.bytes(), arena);
            Grid grid = Grid.covering(count, 128);

            Operator operator = ceed.operator(mass)
                    .active("u", nodes, basis)
                    .weights("weights", basis)
                    .active("v", nodes, basis)
                    .build(arena);
            CeedVector u = ceed.vector(nodes, arena);
            CeedVector v = ceed.vector(nodes, arena);

            module.kernel("sample").launch(stream, grid, f, count);
            // A loan names the owner's stream. The apply waits for what is queued there, and the stream then waits
            // for the apply.
            try (var _ = u.borrowInput(f, stream);
                    var _ = v.borrowOutput(products, stream)) {
                operator.apply(u, v);
            }
            module.kernel("multiply").launch(stream, grid, products, f, count);

            stream.finish();
            MemorySegment host = arena.allocate(ValueLayout.JAVA_DOUBLE, count);
            products.copyTo(host);
            return Arrays.stream(host.toArray(ValueLayout.JAVA_DOUBLE)).sum();
        }
    }
}
