// Your player. This one shoots at random, but next to a hit first.
#include <algorithm>
#include <random>

#include "player.hpp"

class MyPlayer : public Player {
public:
    MyPlayer(const Rules& rules, unsigned seed) {
        for (int y = 0; y < rules.height; y++) {
            for (int x = 0; x < rules.width; x++) {
                unshot.push_back({x, y});
            }
        }
        std::shuffle(unshot.begin(), unshot.end(), std::mt19937(seed));
    }

    Cell shoot() override {
        Cell cell = unshot.back();
        unshot.pop_back();
        return cell;
    }

    void result(Cell cell, Result result, int /* length */) override {
        if (result != Result::hit) {
            return;
        }
        for (Cell step : {Cell{-1, 0}, Cell{1, 0}, Cell{0, -1}, Cell{0, 1}}) {
            Cell neighbour{cell.x + step.x, cell.y + step.y};
            auto found = std::find(unshot.begin(), unshot.end(), neighbour);
            if (found != unshot.end()) {
                unshot.erase(found);
                unshot.push_back(neighbour);
            }
        }
    }

private:
    std::vector<Cell> unshot;  // The end is shot first.
};

std::unique_ptr<Player> make_player(const Rules& rules, unsigned seed) {
    return std::make_unique<MyPlayer>(rules, seed);
}
