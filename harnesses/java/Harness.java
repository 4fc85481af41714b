import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Speaks bship-bench's protocol for the class MyPlayer. */
public final class Harness {
    public static void main(String[] arguments) throws IOException {
        // The player must not read the requests, or write among the answers.
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream answers = System.out;
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);

        Map<String, String> rules = null;
        Player player = null;
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String[] words = line.trim().split(" ");
            Map<String, String> keys = keysOf(words);
            switch (words[0]) {
                case "rules":
                    rules = keys;
                    boolean places = Player.Placer.class.isAssignableFrom(MyPlayer.class);
                    answers.println(places ? "ready place" : "ready");
                    break;
                case "game":
                    player = start(rules, Long.parseLong(keys.get("seed")));
                    break;
                case "place":
                    List<Player.Ship> ships = ((Player.Placer) player).place();
                    answers.println(ships.stream().map(String::valueOf).collect(Collectors.joining(" ")));
                    break;
                case "shoot":
                    answers.println(player.shoot());
                    break;
                case "result":
                    // A repeated shot is called a miss, whatever lies on its cell.
                    if (!keys.containsKey("repeat")) {
                        tellResult(player, words, keys);
                    }
                    break;
                case "quit":
                    // A thread of the player's must not keep the process alive.
                    System.exit(0);
                    break;
                default:
                    break;
            }
            answers.flush();
        }
    }

    private static Map<String, String> keysOf(String[] words) {
        Map<String, String> keys = new HashMap<>();
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (pair.length == 2) {
                keys.put(pair[0], pair[1]);
            }
        }
        return keys;
    }

    private static Player start(Map<String, String> rules, long seed) {
        List<Integer> fleet = new ArrayList<>();
        for (String length : rules.get("fleet").split(",")) {
            fleet.add(Integer.parseInt(length));
        }
        int width = Integer.parseInt(rules.get("width"));
        int height = Integer.parseInt(rules.get("height"));
        Player player = new MyPlayer();
        player.start(width, height, fleet, new Random(seed));
        return player;
    }

    private static void tellResult(Player player, String[] words, Map<String, String> keys) {
        Player.Cell cell = new Player.Cell(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        Player.Result result = Player.Result.valueOf(words[3].toUpperCase(Locale.ROOT));
        player.result(cell, result, Integer.parseInt(keys.getOrDefault("length", "0")));
    }
}
