import java.util.List;
import java.util.Random;

/**
 * What your class MyPlayer implements. Each game gets a new MyPlayer. You may print: it goes to
 * standard error.
 */
public interface Player {
    /** Comes first. Take all randomness from {@code random}, so that a game can be played again. */
    void start(int width, int height, List<Integer> fleet, Random random);

    /** The cell to shoot next. In a salvo, the results come only after its last shot. */
    Cell shoot();

    /** What a shot did. {@code length} is the ship's if the rules tell it, and otherwise 0. */
    void result(Cell cell, Result result, int length);

    /** Implement this too if you want to place your own fleet. */
    interface Placer {
        /** One ship for each length of the fleet, in its order. */
        List<Ship> place();
    }

    enum Result { MISS, HIT, SUNK }

    /** x is the column and y the row, both from 0 at the top left. */
    final class Cell {
        public final int x;
        public final int y;

        public Cell(int x, int y) {
            this.x = x;
            this.y = y;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Cell && ((Cell) other).x == x && ((Cell) other).y == y;
        }

        @Override
        public int hashCode() {
            return 31 * x + y;
        }

        @Override
        public String toString() {
            return x + " " + y;
        }
    }

    /** A ship that runs right or down from its top left cell. */
    final class Ship {
        public final Cell topLeft;
        public final boolean horizontal;

        public Ship(Cell topLeft, boolean horizontal) {
            this.topLeft = topLeft;
            this.horizontal = horizontal;
        }

        @Override
        public String toString() {
            return topLeft + (horizontal ? " h" : " v");
        }
    }
}
