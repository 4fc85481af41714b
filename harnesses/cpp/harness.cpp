// Speaks bship-bench's protocol for the player that make_player returns.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

#include "player.hpp"

namespace {

struct Request {
    std::vector<std::string> words;
    std::map<std::string, std::string> keys;
};

Request parse(const std::string& line) {
    Request request;
    std::istringstream stream(line);
    for (std::string word; stream >> word;) {
        request.words.push_back(word);
        std::size_t equals = word.find('=');
        if (equals != std::string::npos) {
            request.keys[word.substr(0, equals)] = word.substr(equals + 1);
        }
    }
    return request;
}

Rules rules_of(const Request& request) {
    Rules rules{std::stoi(request.keys.at("width")), std::stoi(request.keys.at("height")), {}};
    std::istringstream fleet(request.keys.at("fleet"));
    for (std::string length; std::getline(fleet, length, ',');) {
        rules.fleet.push_back(std::stoi(length));
    }
    return rules;
}

void tell_result(Player& player, const Request& request) {
    const std::vector<std::string>& words = request.words;
    const std::map<std::string, Result> results{
        {"miss", Result::miss}, {"hit", Result::hit}, {"sunk", Result::sunk}};
    int length = request.keys.count("length") ? std::stoi(request.keys.at("length")) : 0;
    player.result({std::stoi(words[1]), std::stoi(words[2])}, results.at(words[3]), length);
}

}  // namespace

int main() {
    // The player must not write among the answers.
    std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);

    Rules rules{};
    std::unique_ptr<Player> player;
    for (std::string line; std::getline(std::cin, line);) {
        Request request = parse(line);
        std::string word = request.words.empty() ? "" : request.words[0];
        if (word == "rules") {
            rules = rules_of(request);
            player = make_player(rules, 0);
            std::fputs(dynamic_cast<Placer*>(player.get()) ? "ready place\n" : "ready\n", answers);
        } else if (word == "game") {
            unsigned seed = std::stoul(request.keys.at("seed"));
            // A player that calls rand then repeats its games too.
            std::srand(seed);
            player = make_player(rules, seed);
        } else if (word == "place") {
            for (const Ship& ship : dynamic_cast<Placer&>(*player).place()) {
                char way = ship.horizontal ? 'h' : 'v';
                std::fprintf(answers, "%d %d %c ", ship.top_left.x, ship.top_left.y, way);
            }
            std::fputs("\n", answers);
        } else if (word == "shoot") {
            Cell cell = player->shoot();
            std::fprintf(answers, "%d %d\n", cell.x, cell.y);
        } else if (word == "result" && !request.keys.count("repeat")) {
            // A repeated shot is called a miss whatever lies on its cell, so it is not passed on.
            tell_result(*player, request);
        } else if (word == "quit") {
            break;
        }
        std::fflush(answers);
    }
}
