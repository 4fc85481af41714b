import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Your player. This one shoots at random, but next to a hit first. */
public class MyPlayer implements Player {
    /** The end of the list is shot first. */
    private final List<Cell> unshot = new ArrayList<>();

    @Override
    public void start(int width, int height, List<Integer> fleet, Random random) {
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                unshot.add(new Cell(x, y));
            }
        }
        Collections.shuffle(unshot, random);
    }

    @Override
    public Cell shoot() {
        return unshot.remove(unshot.size() - 1);
    }

    @Override
    public void result(Cell cell, Result result, int length) {
        if (result != Result.HIT) {
            return;
        }
        int[][] steps = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
        for (int[] step : steps) {
            Cell neighbour = new Cell(cell.x + step[0], cell.y + step[1]);
            if (unshot.remove(neighbour)) {
                unshot.add(neighbour);
            }
        }
    }
}
