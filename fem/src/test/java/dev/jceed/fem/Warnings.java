package dev.jceed.fem;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/** What jceed logs of its solvers. */
final class Warnings {
    private Warnings() {}

    static List<String> during(Runnable solve) {
        List<String> messages = new ArrayList<>();
        Logger logger = Logger.getLogger("dev.jceed");
        logger.setFilter(record -> !messages.add(record.getMessage()));
        try {
            solve.run();
        } finally {
            logger.setFilter(null);
        }
        return messages.stream().filter(text -> text.contains("residual")).toList();
    }
}
