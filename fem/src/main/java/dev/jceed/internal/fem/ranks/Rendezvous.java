package dev.jceed.internal.fem.ranks;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/**
 * Finds the items that several ranks share, from keys that identify them. Each key's hash picks a home rank, to which all
 * holders send it. So no rank needs to know its neighbours, or sees more than its part of the keys.
 */
public final class Rendezvous {
    /** The shared items, and for each a number that it has on all its ranks and that no other item has */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Found(SharedEntries sharing, long[] names) {}

    private record Key(long first, long second, long third, long fourth) {
        static final int WORDS = 4;

        int home(int ranks) {
            return Math.floorMod(new SplittableRandom(hashCode()).nextLong(), ranks);
        }

        @Override
        public int hashCode() {
            // Every rank must get the same, which a record's own does not promise.
            return Long.hashCode(((first * 1_000_003 + second) * 1_000_003 + third) * 1_000_003 + fourth);
        }
    }

    private record Offer(int item, Key key) {}

    private record SharedName(long name, List<Integer> ranks) {}

    private record Match(int item, long name) {}

    private final Collectives ranks;
    private final Map<Integer, List<Offer>> byHome = new HashMap<>();

    public Rendezvous(Collectives ranks) {
        this.ranks = ranks;
    }

    /** Names an item that other ranks may have, by up to four numbers. No item or key may come twice. */
    public void offer(int item, long... key) {
        long[] words = Arrays.copyOf(key, Key.WORDS);
        Offer offer = new Offer(item, key(words, 0));
        byHome.computeIfAbsent(offer.key.home(ranks.size()), _ -> new ArrayList<>())
                .add(offer);
    }

    private static Key key(long[] words, int at) {
        return new Key(words[at], words[at + 1], words[at + 2], words[at + 3]);
    }

    private List<Offer> offers(int home) {
        return byHome.getOrDefault(home, List.of());
    }

    /** Every rank calls this together, with the count of its items, offered or not. */
    public Found meet(int count) {
        long[][] asked = ranks.exchange(home -> offers(home).stream()
                .map(Offer::key)
                .flatMapToLong(key -> LongStream.of(key.first, key.second, key.third, key.fourth))
                .toArray());
        return read(count, ranks.exchange(answer(asked)));
    }

    /** For each key that a rank has sent, in turn: its name, the number of its ranks, and those. */
    private IntFunction<long[]> answer(long[][] asked) {
        Map<Key, SharedName> meetings = new HashMap<>();
        List<List<SharedName>> byAsker = new ArrayList<>();
        for (int asker = 0; asker < asked.length; asker++) {
            byAsker.add(new ArrayList<>());
            for (int at = 0; at < asked[asker].length; at += Key.WORDS) {
                long name = ranks.rank() + (long) ranks.size() * meetings.size();
                SharedName meeting =
                        meetings.computeIfAbsent(key(asked[asker], at), _ -> new SharedName(name, new ArrayList<>(2)));
                meeting.ranks.add(asker);
                byAsker.getLast().add(meeting);
            }
        }
        return asker -> {
            LongStream.Builder words = LongStream.builder();
            for (SharedName meeting : byAsker.get(asker)) {
                words.add(meeting.name).add(meeting.ranks.size());
                meeting.ranks.forEach(words::add);
            }
            return words.build().toArray();
        };
    }

    private Found read(int count, long[][] answers) {
        Map<Integer, Long> names = new TreeMap<>();
        Map<Integer, List<Match>> byPeer = new TreeMap<>();
        for (int home = 0; home < answers.length; home++) {
            LongBuffer words = LongBuffer.wrap(answers[home]);
            for (Offer offer : offers(home)) {
                Match match = new Match(offer.item, words.get());
                for (long left = words.get(); left > 0; left--) {
                    int peer = (int) words.get();
                    if (peer != ranks.rank()) {
                        names.put(match.item, match.name);
                        byPeer.computeIfAbsent(peer, _ -> new ArrayList<>()).add(match);
                    }
                }
            }
        }
        int[] shared = names.keySet().stream().mapToInt(Integer::intValue).toArray();
        List<SharedEntries.Peer> peers = new ArrayList<>();
        byPeer.forEach((peer, matches) -> peers.add(new SharedEntries.Peer(
                peer,
                matches.stream()
                        .sorted(Comparator.comparingLong(Match::name))
                        .mapToInt(match -> Arrays.binarySearch(shared, match.item))
                        .toArray())));
        return new Found(
                new SharedEntries(ranks, count, shared, List.copyOf(peers)),
                names.values().stream().mapToLong(Long::longValue).toArray());
    }
}
