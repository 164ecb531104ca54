// Games in temporary folders, played by the real program.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const REPOSITORY = path.join(import.meta.dirname, "../..");
const PROGRAM = process.env.TURNSHEET ?? path.join(REPOSITORY, "target/release/turnsheet");
const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "turnsheet-"));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true }));

/** Every rule set that has a sample. */
export const SAMPLES = fs.readdirSync(path.join(REPOSITORY, "sheets/sources")).map((file) => path.parse(file).name);

/** A game whose first turn has been played. */
export class PlayedGame {
  folder = fs.mkdtempSync(path.join(SCRATCH, "game-"));
  turnFolder = path.join(this.folder, "game-turns/0001");

  static ofSample(rules) {
    const game = new PlayedGame();
    game.turnsheet("new", rules, "game.xlsx", "--example");
    game.turnsheet("run", "game.xlsx");
    return game;
  }

  /** `sheets` has each sheet's rows, under its name. */
  static ofSheets(sheets) {
    const game = new PlayedGame();
    for (const [name, rows] of Object.entries(sheets)) {
      const lines = rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","));
      game.write(`csv/${name}.csv`, lines.join("\n"));
    }
    game.turnsheet("run", "csv", "--out", "out");
    game.turnFolder = path.join(game.folder, "out");
    return game;
  }

  /** The folders of the players, each with its name. */
  players() {
    return fs.readdirSync(path.join(this.turnFolder, "players"));
  }

  pageOf(player) {
    return path.join(this.turnFolder, "players", player, "report.html");
  }

  /** What `check --json` says of the coming turn, once a player has sent this post. */
  checkPost(player, post) {
    fs.rmSync(path.join(this.folder, "posts"), { recursive: true, force: true });
    this.write(`posts/${player}.txt`, post);
    const workbook = fs.existsSync(path.join(this.folder, "out")) ? "out/game.xlsx" : "game.xlsx";
    return JSON.parse(this.turnsheet("check", workbook, "--orders", "posts", "--json"));
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.folder, file)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, file), text);
  }

  turnsheet(...words) {
    const { status, stdout, stderr, error } = spawnSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8" });
    if (status !== 0) {
      throw new Error(`turnsheet ${words.join(" ")}: ${error ?? stdout + stderr}`);
    }
    return stdout;
  }
}
