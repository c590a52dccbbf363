package dev.jceed.conformance;

import dev.jceed.Ceed;
import dev.jceed.Operator;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.stream.IntStream;

/** Some different {@link Mixer}s of one length, as the parts of a composite. */
final class Sum {
    final List<Mixer> mixers;
    final double[] u;

    Sum(int parts, int elements) {
        mixers = IntStream.range(0, parts)
                .mapToObj(part -> new Mixer(520 + part, elements))
                .toList();
        u = mixers.getFirst().u;
    }

    List<Operator> parts(Ceed ceed, Arena arena) {
        return mixers.stream().map(mixer -> mixer.build(ceed, arena)).toList();
    }

    Operator build(Ceed ceed, Arena arena) {
        return ceed.composite(parts(ceed, arena)).build(arena);
    }

    double[] answer(double[] input) {
        return answer(Mixer.FACTOR, input);
    }

    double[] answer(double factor, double[] input) {
        double[] sum = new double[input.length];
        for (Mixer mixer : mixers) {
            sum = mixer.sumInto(sum, factor, input, mixer.w);
        }
        return sum;
    }
}
