package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.fem.Ranks;
import dev.jceed.internal.bindings.loader.CFunction;
import dev.jceed.internal.fem.ranks.Communicator.Message;
import dev.jceed.testing.Mpirun;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** In each mishap the other ranks would wait for ever, so a run that ends at all was ended. */
@Tag("slow")
class MpiShutdownTest {
    enum Mishap {
        ONE_THROWS("[rank 1] Exception in thread \"main\" java.lang.ArithmeticException: a bad cell", 1),
        ONE_THROWS_IN_AN_EXCHANGE("[rank 1] Exception in thread \"main\" java.lang.ArithmeticException: a bad cell", 1),
        ONE_FAILS_WHILE_THE_OTHERS_COMPUTE("[rank 1] a bad cell", 7),
        ALL_BUT_ONE_FAIL("a bad cell", 7),
        ONE_EXITS("jceed: rank 1 ended while the others still needed it", 1),
        THE_FIRST_RETURNS("jceed: rank 0 ended while the others still needed it", 1),
        ONE_FAILS_AFTER_THE_OTHERS_HAVE_ENDED("[rank 1] a bad cell", 7);

        private final String message;
        private final int status;

        Mishap(String message, int status) {
            this.message = message;
            this.status = status;
        }
    }

    static Stream<Arguments> mishaps() {
        return Stream.of(Mpirun.values())
                .flatMap(mpirun -> Stream.of(Mishap.values()).map(mishap -> Arguments.of(mpirun, mishap)));
    }

    @ParameterizedTest
    @MethodSource("mishaps")
    void aMishapEndsAllRanksAndIsReportedOnce(Mpirun mpirun, Mishap mishap) {
        Mpirun.Result result = mpirun.run(3, MpiShutdownTest.class, mishap);

        assertThat(result.err()).containsOnlyOnce(mishap.message);
        assertThat(result.out()).doesNotContain("went on");
        assertThat(result.status()).as(result.err()).isEqualTo(mishap.status);
    }

    @ParameterizedTest
    @EnumSource
    void ranksThatAllFailGiveTheMessageAndStatusOfTheFirst(Mpirun mpirun) {
        Mpirun.Result result = mpirun.run(3, AllFail.class);

        assertThat(result.err()).startsWith("bad input on 0\n").containsOnlyOnce("bad input");
        assertThat(result.status()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void aRankThatIsKilledEndsTheOthers(Mpirun mpirun) {
        Mpirun.Result result = mpirun.run(2, OneDies.class);

        assertThat(result.out()).contains("dying").doesNotContain("went on");
        assertThat(result.status()).isNotZero();
    }

    public static void main(String[] arguments) {
        Ranks ranks = Ranks.world();
        boolean chosen = ranks.rank() == 1;
        ranks.sum(1);
        switch (Mishap.valueOf(arguments[0])) {
            case ONE_THROWS -> throwIf(chosen);
            case ONE_THROWS_IN_AN_EXCHANGE -> {
                try (Arena arena = Arena.ofConfined()) {
                    Communicator.Exchange exchange = World.get()
                            .start(
                                    List.of(new Message((ranks.rank() + 1) % 3, arena.allocate(1 << 20))),
                                    List.of(new Message((ranks.rank() + 2) % 3, arena.allocate(1 << 20))));
                    throwIf(chosen);
                    exchange.finish();
                }
            }
            case ONE_FAILS_WHILE_THE_OTHERS_COMPUTE -> {
                failIf(chosen);
                while (true) {
                    LockSupport.park();
                }
            }
            case ALL_BUT_ONE_FAIL -> failIf(!chosen);
            case ONE_EXITS -> {
                if (chosen) {
                    System.exit(0);
                }
            }
            case THE_FIRST_RETURNS -> {
                if (ranks.rank() == 0) {
                    return;
                }
            }
            case ONE_FAILS_AFTER_THE_OTHERS_HAVE_ENDED -> {
                failIf(chosen);
                return;
            }
        }
        ranks.sum(1);
        System.out.println("went on");
    }

    private static void throwIf(boolean chosen) {
        if (chosen) {
            throw new ArithmeticException("a bad cell");
        }
    }

    private static void failIf(boolean chosen) {
        if (chosen) {
            Ranks.world().fail("a bad cell", 7);
        }
    }

    static final class AllFail {
        public static void main(String[] arguments) {
            Ranks ranks = Ranks.world();
            ranks.sum(1);
            ranks.fail("bad input on " + ranks.rank(), 2 + ranks.rank());
        }
    }

    static final class OneDies {
        private static final int SIGKILL = 9;

        public static void main(String[] arguments) {
            Ranks ranks = Ranks.world();
            ranks.sum(1);
            if (ranks.rank() == 1) {
                System.out.println("dying");
                CFunction.standard("raise", FunctionDescriptor.of(JAVA_INT, JAVA_INT))
                        .call(SIGKILL);
            }
            ranks.sum(1);
            System.out.println("went on");
        }
    }
}
