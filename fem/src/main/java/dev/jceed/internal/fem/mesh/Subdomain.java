package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.Rendezvous;
import java.util.Arrays;

/**
 * Where one rank's cells lie in a distributed mesh. Its arrays are shared, so never written.
 *
 * @param cellNumbers the global numbers of the cells, ascending
 * @param names the global identifier of each vertex that other ranks have too. Nodes past its end have none.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Subdomain(Collectives ranks, long totalCells, long[] cellNumbers, long[] names) {
    /** Stands for the name of a vertex that no other rank has. */
    static final long UNSHARED = -1;

    /** The subdomain of a serial mesh. */
    public static final Subdomain WHOLE = new Subdomain(Collectives.ALONE, 0, new long[0], new long[0]);

    long cellNumber(int cell) {
        return ranks.isAlone() ? cell : cellNumbers[cell];
    }

    long name(int node) {
        return node < names.length ? names[node] : UNSHARED;
    }

    /** The subdomain after refinement. The children's vertices are the nodes of the second-order mesh. */
    static Subdomain ofChildren(MeshData elevated) {
        Subdomain parents = elevated.piece();
        if (parents.ranks.isAlone()) {
            return WHOLE;
        }
        Rendezvous.Found found = PartitionInterface.find(elevated);
        long[] names = new long[elevated.nodeCount()];
        Arrays.fill(names, UNSHARED);
        for (int place = 0; place < found.names().length; place++) {
            names[found.sharing().shared()[place]] = found.names()[place];
        }
        int children = 1 << elevated.dimension();
        long[] numbers = new long[elevated.cellCount() * children];
        Arrays.setAll(numbers, child -> parents.cellNumbers[child / children] * children + child % children);
        return new Subdomain(parents.ranks, parents.totalCells * children, numbers, names);
    }
}
