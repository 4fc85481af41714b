// What your class implements. Each game gets a new player from your make_player. You may print: it
// goes to standard error.
#pragma once

#include <memory>
#include <vector>

// x is the column and y the row, both from 0 at the top left.
struct Cell {
    int x;
    int y;

    bool operator==(const Cell& other) const { return x == other.x && y == other.y; }
};

// A ship that runs right or down from its top left cell.
struct Ship {
    Cell top_left;
    bool horizontal;
};

struct Rules {
    int width;
    int height;
    std::vector<int> fleet;  // The ships' lengths.
};

enum class Result { miss, hit, sunk };

class Player {
public:
    virtual ~Player() = default;

    // The cell to shoot next. In a salvo, the results come only after its last shot.
    virtual Cell shoot() = 0;

    // What a shot did. `length` is the ship's if the rules tell it, and otherwise 0.
    virtual void result(Cell cell, Result result, int length) = 0;
};

// Inherit from this too if you want to place your own fleet.
class Placer {
public:
    virtual ~Placer() = default;

    // One ship for each length of the fleet, in its order.
    virtual std::vector<Ship> place() = 0;
};

// You define this. Take all randomness from `seed`, so that a game can be played again.
std::unique_ptr<Player> make_player(const Rules& rules, unsigned seed);
