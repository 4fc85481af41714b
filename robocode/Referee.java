import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import robocode.BattleResults;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RandomFactory;
import robocode.control.RobocodeEngine;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleCompletedEvent;
import robocode.control.events.BattleErrorEvent;
import robocode.control.events.BattleMessageEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.IRobotSnapshot;

/**
 * Plays one pairing on Robocode's engine and prints its result as a line of JSON. It is one file
 * because {@code referee.sh} runs it from source, as
 * {@code Referee.java HOME FOLDER... PLAYER OPPONENT ROUNDS SEED}.
 */
public final class Referee {
    // Robocode takes the standard streams over for its robots' consoles.
    private static final PrintStream OUT = System.out;
    private static final PrintStream ERR = System.err;

    /**
     * A turn's time limit in nanoseconds is two years, so no robot loses a turn to the clock and a
     * seed fixes the pairing. Robocode waits 300 times as long for a robot to start a round, and now
     * and then misses that it has; for this number the product overflows to a quarter of a second.
     * The date keeps Robocode from asking the network for a newer version.
     */
    private static final String SETTINGS = """
            robocode.cpu.constant=61489146913198506
            robocode.versionchecked=01/01/2099 0:00:00
            """;

    private Referee() {}

    /** Exits with 0 after a result, and otherwise with 1 and the reason on standard error. */
    public static void main(String[] arguments) {
        int status = 1;
        try {
            OUT.println(judge(List.of(arguments)));
            status = 0;
        } catch (Refusal refusal) {
            ERR.println(refusal.getMessage());
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError error) {
            ERR.println("Robocode failed: " + error);
        }
        // The engine's threads would keep Java running.
        System.exit(status);
    }

    private static String judge(List<String> arguments)
            throws Refusal, IOException, ReflectiveOperationException {
        int last = arguments.size() - 1;
        if (last < 6 || !arguments.get(last - 1).matches("[1-9][0-9]{0,8}")) {
            throw new Refusal("usage: referee.sh [FOLDER...] PLAYER OPPONENT ROUNDS SEED,"
                    + " with 1 to 999999999 rounds");
        }
        Path home = Path.of(arguments.get(0));
        List<String> names = arguments.subList(last - 3, last - 1);
        int rounds = Integer.parseInt(arguments.get(last - 1));
        long seed = Long.parseLong(arguments.get(last));

        Files.writeString(
                Files.createDirectories(home.resolve("config")).resolve("robocode.properties"),
                SETTINGS);
        Garage garage = new Garage(Files.createDirectories(home.resolve("robots")));
        for (String folder : arguments.subList(1, last - 3)) {
            garage.stock(Path.of(folder), names);
        }

        RobocodeEngine.setLogMessagesEnabled(false);
        RobocodeEngine engine = new RobocodeEngine(home.toFile());
        RobotSpecification[] known = engine.getLocalRepository();
        RobotSpecification[] robots = {
            garage.find(names.get(0), known), garage.find(names.get(1), known)
        };
        BattleSpecification battle =
                new BattleSpecification(rounds, new BattlefieldSpecification(800, 600), robots);
        return toJson(fight(engine, battle, seed), rounds);
    }

    private static BattleResults[] fight(RobocodeEngine engine, BattleSpecification battle, long seed)
            throws Refusal, ReflectiveOperationException {
        Observer observer = new Observer();
        engine.addBattleListener(observer);
        engine.addBattleListener(new Pacer(seed));
        engine.runBattle(battle, true);
        if (observer.failure != null) {
            throw new Refusal(observer.failure);
        }
        if (observer.results.length != 2) {
            throw new Refusal("Robocode did not finish a battle of two robots");
        }
        return observer.results;
    }

    /** A round in which both robots die is a first place for both. */
    private static String toJson(BattleResults[] results, int rounds) {
        int wins = rounds - results[1].getFirsts();
        int losses = rounds - results[0].getFirsts();
        return String.format(
                Locale.ROOT,
                "{\"wins\": %d, \"losses\": %d, \"draws\": %d, \"score\": %d, \"opponent_score\": %d}",
                wins, losses, rounds - wins - losses, results[0].getScore(), results[1].getScore());
    }

    /** The pairing's own folder of robots. */
    private static final class Garage {
        private final Path robots;
        /** Robots that may be asked for, with the sources that were not compiled for this pairing. */
        private final SortedSet<String> choices = new TreeSet<>();

        Garage(Path robots) {
            this.robots = robots;
        }

        /**
         * Copies a folder's built robots, and compiles the players' sources alone, so that one
         * broken robot spoils only its own pairings.
         */
        void stock(Path folder, List<String> players) throws Refusal, IOException {
            if (!Files.isDirectory(folder)) {
                throw new Refusal("there is no folder of robots at " + folder.toAbsolutePath());
            }
            List<Path> files;
            try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
                files = tree.filter(Files::isRegularFile).sorted().toList();
            }
            List<String> sources = new ArrayList<>();
            for (Path file : files) {
                String path = folder.relativize(file).toString();
                if (path.endsWith(".java")) {
                    String name = path.replaceFirst("\\.java$", "").replace('/', '.');
                    if (!Files.exists(folder.resolve(path.replaceFirst("java$", "class")))) {
                        choices.add(name);
                    }
                    if (players.stream().anyMatch(p -> isSource(name, p))) {
                        sources.add(file.toString());
                    }
                } else if (path.matches(".*\\.(class|jar|properties|data/.*)")) {
                    Files.createDirectories(robots.resolve(path).getParent());
                    Files.copy(file, robots.resolve(path), StandardCopyOption.REPLACE_EXISTING);
                }
            }
            if (!sources.isEmpty()) {
                compile(folder, sources);
            }
        }

        /** A source need not lie in the folder of its package, so either name may be the longer. */
        private static boolean isSource(String name, String player) {
            return endsWith(name, player) || endsWith(player, name);
        }

        private static boolean endsWith(String dotted, String end) {
            return ("." + dotted).toLowerCase(Locale.ROOT).endsWith("." + end.toLowerCase(Locale.ROOT));
        }

        private void compile(Path folder, List<String> sources) throws Refusal {
            List<String> arguments = new ArrayList<>(List.of(
                    "-d", robots.toString(), "-sourcepath", folder.toString(), "-encoding", "UTF-8",
                    "-cp", System.getProperty("java.class.path") + File.pathSeparator + robots,
                    "-proc:none", "-nowarn", "-Xmaxerrs", "3"));
            arguments.addAll(sources);
            if (ToolProvider.getSystemJavaCompiler().run(null, ERR, ERR, arguments.toArray(String[]::new)) != 0) {
                throw new Refusal("could not compile " + String.join(" and ", sources));
            }
        }

        /** Takes a name with or without its package, in any letter case. */
        RobotSpecification find(String name, RobotSpecification[] known) throws Refusal {
            List<RobotSpecification> found = Stream.of(known)
                    .filter(robot -> endsWith(robot.getClassName(), name))
                    .toList();
            if (found.size() == 1) {
                return found.get(0);
            }
            if (found.size() > 1) {
                throw new Refusal("'" + name + "' could be any of "
                        + found.stream().map(RobotSpecification::getNameAndVersion).sorted().toList()
                        + "; give its package, and keep one version of it");
            }
            Stream.of(known).map(RobotSpecification::getClassName).forEach(choices::add);
            List<String> shown = choices.stream().limit(60).toList();
            StringBuilder message = new StringBuilder("unknown robot '" + name + "'; choose from:");
            for (int index = 0; index < shown.size(); index++) {
                message.append(index % 4 == 0 ? "\n  " : " ").append(shown.get(index));
            }
            throw new Refusal(message.toString());
        }
    }

    /**
     * Makes a pairing depend on its seed alone. Robocode does not wait for a robot that is slow to
     * start a round or is handling its own death, so on a busy machine such a robot would miss
     * events. These methods run on the battle's thread, and hold it up.
     */
    private static final class Pacer extends BattleAdaptor {
        private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);
        private static final long NAP = TimeUnit.MICROSECONDS.toNanos(50);

        private final SplittableRandom seeds;
        private final Random mathRandom;
        private List<Thread> robots = List.of();

        Pacer(long seed) throws ReflectiveOperationException {
            // Robocode's own way of reaching this generator does not work on Java 17.
            Field generator = Class.forName("java.lang.Math$RandomNumberGeneratorHolder")
                    .getDeclaredField("randomNumberGenerator");
            generator.setAccessible(true);
            mathRandom = (Random) generator.get(null);
            seeds = new SplittableRandom(seed);
            seedRound();
        }

        /** A dead robot runs beside the living one, so their last draws come in any order. */
        private void seedRound() {
            RandomFactory.getRandom().setSeed(seeds.nextLong());
            mathRandom.setSeed(seeds.nextLong());
        }

        @Override
        public void onRoundStarted(RoundStartedEvent event) {
            // Each round has new threads, named after their robots.
            List<String> names =
                    Stream.of(event.getStartSnapshot().getRobots()).map(IRobotSnapshot::getName).toList();
            Thread[] threads = new Thread[2 * Thread.activeCount()];
            robots = Arrays.stream(threads, 0, Thread.enumerate(threads))
                    .filter(thread -> names.contains(thread.getName()))
                    .toList();
            awaitRobots();
        }

        @Override
        public void onTurnEnded(TurnEndedEvent event) {
            awaitRobots();
        }

        @Override
        public void onRoundEnded(RoundEndedEvent event) {
            seedRound();
        }

        private void awaitRobots() {
            long began = System.nanoTime();
            for (Thread robot : robots) {
                while (robot.isAlive() && robot.getState() != Thread.State.WAITING) {
                    if (System.nanoTime() - began > PATIENCE) {
                        // It is stuck, and the engine will stop it as the round ends.
                        robots = List.of();
                        return;
                    }
                    LockSupport.parkNanos(NAP);
                }
            }
        }
    }

    /** Hears how a battle went. Robocode reports trouble only as text. */
    private static final class Observer extends BattleAdaptor {
        volatile BattleResults[] results = {};
        volatile String failure;

        @Override
        public void onBattleCompleted(BattleCompletedEvent event) {
            results = event.getIndexedResults();
        }

        @Override
        public void onBattleMessage(BattleMessageEvent event) {
            String message = event.getMessage();
            if (message.contains("could not be started or loaded")) {
                // The engine's dots of progress come in the same message.
                failure = message.replaceAll("(?m)^\\.+", "").strip();
            }
        }

        @Override
        public void onBattleError(BattleErrorEvent event) {
            ERR.println(event.getError());
        }
    }

    /** A pairing that cannot be played, with the reason in words for the user. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }
}
