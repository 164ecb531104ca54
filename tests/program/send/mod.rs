//! `send` and `run --send`, against a stand-in for Discord. No address here leads off this computer.

mod stand_in;

use std::process::Stdio;
use std::sync::mpsc;

use serde_json::{Value, json};
use stand_in::{Fault, StandIn, TOKEN};

use crate::folder::{Folder, Ran};
use crate::small_game::{RUN, assert_has, results};

const PUBLIC: u32 = 1;
const GM: u32 = 2;
const ALBION: u32 = 3;
const BORUSSIA: u32 = 4;
const SEND: &[&str] = &["send", "game.xlsx"];
const RUN_AND_SEND: &[&str] = &["run", "game.xlsx", "--send"];

/// The hooks are in Game!B6 and B7, and in Nations!C2 and C3.
const GAME: &str = "[Game]
Setting,Value
Name,Small War
Rules,regiments
Format,2
Seed,a-long-secret-seed-for-the-tests
Webhook,<1>
GM webhook,<2>
Due,2099-01-30 21:00
Pages,none
[Nations]
Nation,Treasury,Webhook
Albion,51,<3>
Borussia,62,<4>
Castile,73,
[Orders]
Turn,Nation,Order,Target,Result
1,Albion,Pass
";

/// A game whose webhooks are those of a stand-in.
struct Night {
    folder: Folder,
    discord: StandIn,
}

impl Night {
    fn of(game: &str) -> Self {
        let discord = StandIn::start();
        let mut game = game.to_owned();
        for id in [PUBLIC, GM, ALBION, BORUSSIA] {
            game = game.replace(&format!("<{id}>"), &discord.address(id));
        }
        let folder = Folder::with_game(&game);
        Self { folder, discord }
    }

    fn played() -> Self {
        let night = Self::of(GAME);
        night.ends(0, RUN);
        night
    }

    /// Runs a command that must end with this status, and show no address.
    #[track_caller]
    fn ends(&self, status: i32, args: &[&str]) -> Ran {
        self.discord.let_time_pass();
        let ran = self.folder.run(args);
        assert_eq!(ran.status, status, "{ran:#?}");
        assert!(!format!("{ran:?}").contains(TOKEN), "{ran:#?}");
        ran
    }

    /// A webhook has had a folder's post and these files, each once, and nothing else.
    #[track_caller]
    fn assert_got(&self, id: u32, folder: &str, files: &[&str]) {
        let folder = format!("game-turns/0001/{folder}");
        let post = self.folder.text(&format!("{folder}/post.md"));
        let sent = self.discord.text(id);
        assert_eq!(lines_of(&sent), lines_of(&post));
        let with_bytes = |name: &&str| {
            (
                name.to_string(),
                self.folder.read(&format!("{folder}/{name}")),
            )
        };
        let expected: Vec<_> = files.iter().map(with_bytes).collect();
        let got: Vec<_> = self
            .discord
            .posted(id)
            .into_iter()
            .flat_map(|it| it.files)
            .collect();
        assert!(got == expected, "other files came for {folder}");
    }

    #[track_caller]
    fn assert_albion_got_its_report(&self) {
        self.assert_got(ALBION, "players/Albion", &["report.xlsx", "orders.xlsx"]);
    }

    /// No address is in any message, or in any file but the copies of the game.
    #[track_caller]
    fn assert_addresses_are_secret(&self) {
        let copies = ["game.xlsx", "before.xlsx", "after.xlsx", ".rhai"];
        let files = self
            .folder
            .files()
            .into_keys()
            .chain(["game-last-run.txt".into()]);
        for file in files.filter(|file| !copies.iter().any(|copy| file.ends_with(copy))) {
            assert!(!self.folder.mentions(&file, TOKEN), "{file}");
        }
        for id in [PUBLIC, GM, ALBION, BORUSSIA] {
            assert!(!self.discord.text(id).contains(TOKEN));
        }
    }
}

fn lines_of(post: &str) -> Vec<&str> {
    let lines = post.lines().filter(|line| !line.is_empty());
    lines.filter(|line| !line.contains("cut here")).collect()
}

#[test]
fn each_gets_its_own_report_once_and_only_when_asked() {
    let long_orders = "1,Albion,Note,@everyone ".to_owned() + &"wörd ".repeat(60) + "\n";
    let game = format!(
        "{GAME}{}[Places]\nPlace,Owner\nAsh,Albion\n",
        long_orders.repeat(25)
    );
    let night = Night::of(&game.replace("Pages,none\n", ""));
    night.ends(0, RUN);
    let before = night.folder.files();
    let plan = night.ends(0, &["send", "game.xlsx", "--dry-run"]).stdout;
    assert_has(&plan, "Nations!C2");
    assert_has(&plan, "left to you: Castile");
    assert_eq!(night.discord.requests(), 0);
    assert!(night.folder.files() == before);

    night.ends(0, SEND);
    let private = ["map.png", "report.html", "report.xlsx", "orders.xlsx"];
    night.assert_got(ALBION, "players/Albion", &private);
    night.assert_got(BORUSSIA, "players/Borussia", &private);
    night.assert_got(PUBLIC, "public", &private[..3]);
    assert!(night.discord.posted(ALBION).len() > 3);
    assert_has(
        &night.discord.text(GM),
        "none came from Borussia or Castile",
    );

    let requests = night.discord.requests();
    assert_has(&night.ends(0, SEND).stdout, "sent before");
    assert_eq!(night.discord.requests(), requests);
    night.assert_addresses_are_secret();
    night.ends(0, &["verify", "game.xlsx"]);
}

#[test]
fn a_wait_and_a_passing_fault_are_sat_out() {
    let night = Night::of(GAME);
    night
        .discord
        .plan(ALBION, [Fault::Limit(0.3), Fault::None, Fault::Status(502)]);
    night.ends(0, RUN_AND_SEND);
    night.assert_albion_got_its_report();
}

#[test]
fn a_failed_send_leaves_the_turn_standing_and_is_taken_up_again() {
    let night = Night::of(GAME);
    night
        .discord
        .plan(ALBION, [Fault::None, Fault::Status(404)]);
    night.discord.plan(BORUSSIA, [Fault::Limit(1000.0)]);
    let ran = night.ends(4, &["run", "game.xlsx", "--send", "--json"]);
    let told: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(told["games"][0]["status"], "not_sent");
    assert_eq!(told["games"][0]["send"]["problems"][0]["at"], "Nations!C2");
    assert_eq!(night.folder.setting("Turn"), "2");
    assert_has(
        &night.discord.text(GM),
        "not everything for Albion was sent",
    );
    assert_has(&night.folder.text("game-last-run.txt"), "NOT SENT");
    night.assert_addresses_are_secret();

    night.ends(0, SEND);
    assert_eq!(night.folder.setting("Turn"), "2");
    night.assert_albion_got_its_report();
    night.assert_got(
        BORUSSIA,
        "players/Borussia",
        &["report.xlsx", "orders.xlsx"],
    );
    night.assert_got(PUBLIC, "public", &["report.xlsx"]);
}

#[test]
fn a_send_that_is_killed_goes_on_and_two_do_not_overlap() {
    let night = Night::played();
    let (tell, told) = mpsc::channel();
    night.discord.plan(ALBION, [Fault::None, Fault::Hang(tell)]);
    let mut first = night
        .folder
        .command(SEND)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    told.recv_timeout(std::time::Duration::from_secs(120))
        .unwrap();
    night.ends(3, SEND);
    first.kill().unwrap();
    first.wait().unwrap();

    assert_has(
        &night.ends(0, SEND).stderr,
        "message 2 for Albion may show twice",
    );
    night.assert_albion_got_its_report();
}

#[test]
fn a_message_that_may_have_arrived_is_not_sent_again_unasked() {
    let night = Night::played();
    night.discord.plan(ALBION, [Fault::Garble]);
    assert_has(&night.ends(4, SEND).stderr, "may have arrived");
    assert_eq!(night.discord.posted(ALBION).len(), 1);
}

#[test]
fn a_redirect_is_not_followed() {
    let night = Night::played();
    let elsewhere = StandIn::start();
    night
        .discord
        .plan(ALBION, [Fault::Redirect(elsewhere.address(ALBION))]);
    assert_has(&night.ends(4, SEND).stderr, "never followed");
    assert_eq!(elsewhere.requests(), 0);
}

#[test]
fn nothing_private_goes_to_a_webhook_that_others_read() {
    let night = Night::of(
        &GAME
            .replace("<3>", "<1>/?thread_id=9")
            .replace("<2>", "<4>"),
    );
    assert_has(
        &night.ends(0, &["check", "game.xlsx"]).stdout,
        "also that of the public",
    );
    let told = night.ends(4, RUN_AND_SEND).stderr;
    assert_has(&told, "Nations!C2: this webhook is also that of the public");
    assert_has(&told, "Game!B7: this webhook is also that of Borussia");
    night.assert_got(PUBLIC, "public", &["report.xlsx"]);
    night.assert_got(
        BORUSSIA,
        "players/Borussia",
        &["report.xlsx", "orders.xlsx"],
    );

    let night = Night::of(&GAME.replace("<4>", "<3>"));
    night.ends(4, RUN_AND_SEND);
    assert_eq!(night.discord.posted(ALBION), []);
}

#[test]
fn reports_follow_their_nations_when_the_rows_are_sorted() {
    let night = Night::played();
    let albion = night.discord.address(ALBION);
    let borussia = night.discord.address(BORUSSIA);
    let swapped = [
        ("A2", "Borussia"),
        ("C2", &borussia),
        ("A3", "Albion"),
        ("C3", &albion),
    ];
    night.folder.type_in("game.xlsx", "Nations", &swapped);
    night.ends(0, SEND);
    night.assert_albion_got_its_report();
}

#[test]
fn a_turn_that_was_run_again_is_sent_again_and_says_so() {
    let night = Night::of(GAME);
    let at_first = night.folder.read("game.xlsx");
    night.ends(0, RUN_AND_SEND);
    night.folder.write("game.xlsx", at_first);
    night.ends(1, SEND);
    night.ends(0, RUN_AND_SEND);
    assert_has(&night.discord.text(ALBION), "This turn was run again");

    night.ends(0, &["undo", "game.xlsx"]);
    night.ends(1, SEND);
    night.ends(0, RUN_AND_SEND);
    assert_has(
        &night.discord.text(PUBLIC),
        "undid this turn and ran it again",
    );
    assert_has(&night.discord.text(GM), "run again after undo");
}

#[test]
fn a_run_to_a_folder_is_taken_up_from_that_folder() {
    let night = Night::of(GAME);
    night.discord.plan(ALBION, [Fault::Status(400)]);
    night.ends(4, &["run", "game.xlsx", "--out", "next", "--send"]);
    night.ends(0, &["send", "next"]);
    assert_eq!(night.discord.posted(ALBION).len(), 2);
    assert_eq!(night.discord.posted(PUBLIC).len(), 2);
}

#[test]
fn the_gm_alone_hears_once_why_the_night_failed() {
    let night = Night::played();
    night.ends(3, &["run", "game.xlsx", "--send", "--when-due"]);
    assert_eq!(night.discord.requests(), 0);

    let misplaced = night.discord.address(ALBION);
    night
        .folder
        .type_in("game.xlsx", "Nations", &[("B2", &misplaced)]);
    night.ends(1, RUN_AND_SEND);
    night.ends(1, RUN_AND_SEND);
    assert_eq!(night.discord.requests(), 1);
    assert_has(&night.discord.text(GM), "turn 2 was not run");
    assert_has(&night.discord.text(GM), "Nations!B2");

    night.folder.write("game.xlsx", "damaged");
    night.ends(1, RUN_AND_SEND);
    assert_eq!(night.discord.posted(GM).len(), 2);
    night.assert_addresses_are_secret();
}

#[test]
fn no_script_or_list_of_edits_shows_an_address() {
    let script = "[file scripts/gossip.rhai]\nfn turn_end(me) { news(me[\"Webhook\"]); }";
    let game = GAME.replace("Pages,none\n", "");
    let game = game.replace("Treasury,Webhook", "Treasury,Webhook,Abilities");
    let night = Night::of(&format!("{}{script}", game.replace("<3>", "<3>,Gossip")));
    night.ends(0, RUN);
    assert_has(
        &night.folder.text("game-turns/0001/public/post.md"),
        "(secret address)",
    );

    let another = night.discord.address(9);
    night.folder.type_in(
        "game.xlsx",
        "Nations",
        &[("C2", &another), ("C3", "x/webhooks/4/s3cr3t")],
    );
    night.ends(0, &["run", "game.xlsx", "--json"]);
    let edits = night
        .folder
        .lines(&results(2), "Edits", &["Column", "Was", "Now"]);
    assert_eq!(edits, ["Webhook|(secret address)|(secret address)"; 2]);
    assert_has(
        &night.folder.attention(2),
        "Nations!C3|this is not a webhook's address",
    );
    night.assert_addresses_are_secret();
}

#[test]
fn a_game_of_format_1_has_no_webhooks() {
    let night = Night::of(&GAME.replace("Format,2", "Format,1"));
    assert_has(&night.ends(4, RUN_AND_SEND).stderr, "need Format 2");
    night.ends(1, SEND);
    assert_eq!(night.discord.requests(), 0);
}

#[test]
fn only_those_who_have_not_ordered_are_reminded_once_for_each_deadline() {
    let night = Night::of(&GAME.replace("1,Albion,Pass\n", ""));
    let remind = ["send", "game.xlsx", "--remind"];
    night
        .folder
        .send("Albion.csv", 0, "Turn,Nation,Order\n1,Albion,Pass\n");
    assert_has(&night.ends(0, &remind).stdout, "left to you: Castile");
    night.ends(0, &remind);
    assert_eq!(night.discord.requests(), 1);
    assert_has(&night.discord.text(BORUSSIA), "due by Friday 2099-01-30 21");

    night
        .folder
        .type_in("game.xlsx", "Game", &[("B8", "2099-01-31 21:00")]);
    night.ends(0, &remind);
    assert_has(&night.discord.text(BORUSSIA), "Saturday");
}

#[test]
fn the_results_count_missed_turns() {
    let night = Night::of(&format!("{GAME}2,Borussia,Pass\nevery,Castile,Pass\n"));
    night.ends(0, RUN);
    night.ends(0, RUN);
    let told: Value =
        serde_json::from_str(&night.ends(0, &["run", "game.xlsx", "--json"]).stdout).unwrap();
    let counts = night.folder.lines(
        &results(3),
        "Missed turns",
        &["Nation", "Missed turns", "In a row"],
    );
    assert_eq!(counts, ["Albion|2|2", "Borussia|2|1", "Castile|3|3"]);
    let borussia = json!({ "nation": "Borussia", "missed": 2, "in_a_row": 1 });
    assert_eq!(told["games"][0]["turn"]["missed_turns"][1], borussia);
}
