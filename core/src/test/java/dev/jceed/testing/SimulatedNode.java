package dev.jceed.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs any main class on ranks that all see the same four simulated HIP devices, where {@code auto} is {@code
 * /gpu/hip:strict}. A run that succeeds is audited: no rank may break a rule of the runtime, use two devices, or use
 * another rank's while there are enough.
 */
public final class SimulatedNode {
    public static final int DEVICES = 4;

    private static final String LIBRARY = "libamdhip64.so.7";
    private static final String DEVICE = "device ";
    private static final Path KERNELS = Folders.temporary("jceed-node-kernels");

    private SimulatedNode() {}

    /** With {@link Card#MI300A} the memory is unified, and with {@link Card#MI250X} separate. */
    public static Mpirun.Result run(Mpirun mpirun, int ranks, Card card, Class<?> main, Object... arguments) {
        Path audits = Folders.temporary("jceed-node");
        Mpirun.Result result = mpirun.run(
                ranks,
                Map.of("JCEED_BACKEND", "/gpu/hip:strict"),
                List.of("-Djceed.hip.path=" + Installations.simulatedRocm(7, card), "-Djceed.cache=" + KERNELS),
                SimulatedNode.class,
                Stream.concat(Stream.of(audits, card, main.getName()), Stream.of(arguments))
                        .toArray());
        if (result.status() == 0) {
            audit(audits, ranks);
        }
        return result;
    }

    /** For the main class: the devices on which its process has allocated memory. */
    public static Set<Integer> usedDevices() {
        return runtime(Card.MI300A).usedDevices();
    }

    private static void audit(Path folder, int ranks) {
        List<String> taken = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> audits = files.toList();
            assertThat(audits).hasSize(ranks);
            for (Path audit : audits) {
                List<String> lines = Files.readAllLines(audit);
                assertThat(lines).as("a rank's devices and violations").hasSizeLessThan(2);
                assertThat(lines).allMatch(line -> line.matches(DEVICE + "[0-9]"));
                taken.addAll(lines);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assertThat(taken).as("the ranks' devices").isNotEmpty();
        if (ranks <= DEVICES) {
            assertThat(taken).as("the ranks' devices").doesNotHaveDuplicates();
        }
    }

    /** One rank. It takes the folder of the audits, the card, the main class, and that one's arguments. */
    public static void main(String[] arguments) throws Throwable {
        Path audit = Path.of(arguments[0], Long.toString(ProcessHandle.current().pid()));
        Card card = Card.valueOf(arguments[1]);
        SimulatedRuntime runtime = runtime(card);
        runtime.play(card, DEVICES);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> write(audit, runtime)));
        Method main = Class.forName(arguments[2]).getMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(arguments, 3, arguments.length));
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static SimulatedRuntime runtime(Card card) {
        return new SimulatedRuntime(Path.of(System.getProperty("jceed.hip.path"), LIBRARY), card);
    }

    private static void write(Path audit, SimulatedRuntime runtime) {
        List<String> lines = new ArrayList<>(runtime.takeViolations());
        runtime.usedDevices().forEach(device -> lines.add(DEVICE + device));
        try {
            Files.write(audit, lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
