//! The GM's own map, from `new --map` through a turn to its replay.

use std::fs;

use resvg::tiny_skia::Pixmap;

use crate::folder::Folder;

const WHITE: [u8; 3] = [255; 3];
const SEA: [u8; 3] = [90, 140, 220];
const WIDTH: usize = 480;

/// Three white provinces in a row, with black lines round them, in a sea.
fn painted_map() -> Vec<u8> {
    let mut picture = Pixmap::new(WIDTH as u32, 200).unwrap();
    for (at, pixel) in picture.data_mut().chunks_mut(4).enumerate() {
        let [x, y] = [at % WIDTH, at / WIDTH];
        let is_land = (30..=450).contains(&x) && (20..=180).contains(&y);
        let [red, green, blue] = match is_land {
            true if x % 140 == 30 || y % 160 == 20 => [0; 3],
            true => WHITE,
            false => SEA,
        };
        pixel.copy_from_slice(&[red, green, blue, 255]);
    }
    picture.encode_png().unwrap()
}

/// A game on a map, in which Albion holds Ash and Borussia Elm. `places` are more rows of Places.
fn game(map: &str, places: &str) -> String {
    format!(
        "[Game]\nSetting,Value\nRules,regiments\nFormat,2\nSeed,a seed that nobody could ever guess\nMap,{map}\n\
         [Nations]\nNation,Colour\nAlbion,#d04040\nBorussia,Dark Green\n\
         [Places]\nPlace,Owner,Neighbours,X,Y,Shape\nAsh,Albion,Region 2,100,60,Region 1\nElm,Borussia,,240,140,Region 2\n{places}\
         [Units]\nID,Nation,Type,Place\nA1,Albion,Infantry Brigade,Ash\n"
    )
}

/// A PNG's width, and its pixels.
fn pixels(folder: &Folder, path: &str) -> (usize, Vec<[u8; 3]>) {
    let picture = Pixmap::load_png(folder.path(path)).unwrap();
    let pixels = picture
        .pixels()
        .iter()
        .map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    (picture.width() as usize, pixels.collect())
}

fn text(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.path(path)).unwrap()
}

#[test]
fn a_painted_map_is_filled_exactly_and_replays_after_the_file_is_gone() {
    let folder = Folder::with_game(&game("world.png", ""));
    folder.write("world.png", painted_map());
    assert!(!folder.ok(&["run", "game.xlsx"]).contains("map"));

    let (width, drawn) = pixels(&folder, "game-turns/0001/public/map.png");
    let (_, given) = pixels(&folder, "world.png");
    assert_eq!(width, WIDTH);
    assert_eq!(drawn[21 * WIDTH + 31], [0xd0, 0x40, 0x40]);
    assert_eq!(drawn[179 * WIDTH + 309], [0, 100, 0]);
    let is_of_no_place = |at: &usize| given[*at] != WHITE || at % WIDTH > 310;
    assert!(
        (0..given.len())
            .filter(is_of_no_place)
            .all(|at| drawn[at] == given[at])
    );

    fs::remove_file(folder.path("world.png")).unwrap();
    folder.ok(&["verify", "game.xlsx"]);
}

#[test]
fn check_names_what_does_not_fit_the_map() {
    let folder = Folder::with_game(
        &game("world.png", "Oak,,,250,50\nYew\n").replace("Dark Green", "greenish"),
    );
    folder.write("world.png", painted_map());
    let told = folder.ok(&["check", "game.xlsx"]);
    for warning in [
        "Nations!B3: \"greenish\" is no colour",
        "Places!A4: Elm and Oak are in one region",
        "Places!A5: Yew has no shape",
    ] {
        assert!(told.contains(warning), "{told}");
    }
}

#[test]
fn a_missing_or_broken_map_gives_the_plain_one_the_right_way_up() {
    for (file, cause) in [
        ("other.png", "there is no such file"),
        ("world.png", "the PNG is damaged"),
    ] {
        let folder = Folder::with_game(&game("world.png", ""));
        folder.write(file, &painted_map()[..200]);
        let told = folder.ok(&["run", "game.xlsx"]);
        assert!(told.contains("Game!B5") && told.contains(cause), "{told}");
        let (_, drawn) = pixels(&folder, "game-turns/0001/public/map.png");
        let first = |colour: [u8; 3]| drawn.iter().position(|&pixel| pixel == colour).unwrap();
        assert!(first([0xd0, 0x40, 0x40]) < first([0, 100, 0]));
        folder.ok(&["verify", "game.xlsx"]);
    }
}

#[test]
fn the_map_goes_along_to_an_out_folder() {
    for (setting, copy) in [
        ("maps/world.png", "maps/world.png"),
        ("maps/../maps/world.png", "world.png"),
    ] {
        let folder = Folder::with_game(
            &game(setting, "").replace("Format,2", "Format,2\nMaps,svg\nPages,none"),
        );
        folder.write("maps/world.png", painted_map());
        folder.ok(&["run", "game.xlsx", "--out", "one"]);
        assert_eq!(
            folder
                .table("one/game.xlsx", "Game")
                .texts("Setting=Map", "Value"),
            [copy]
        );
        folder.ok(&["run", "one/game.xlsx", "--out", "two"]);
        assert!(text(&folder, "two/public/map.svg").contains("<image"));
        folder.ok(&["verify", "one"]);
    }
}

#[test]
fn nothing_of_an_svg_is_passed_on_but_its_pixels() {
    let folder = Folder::with_game(&game("world.svg", ""));
    folder.write("private.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><rect width='9' height='9' fill='#f0f'/></svg>");
    folder.write(
        "world.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 400 200' onload='secret()'><script>secret()</script>\
         <a href='https://example.invalid/secret'><rect id='Region 1' width='200' height='200' onclick='secret()'/></a>\
         <rect id='Region 2' x='200' width='200' height='200'/><image href='private.svg' width='400' height='200'/></svg>",
    );
    assert!(
        folder
            .ok(&["run", "game.xlsx"])
            .contains("are left out of the map")
    );
    for file in ["map.svg", "report.html"] {
        let written = text(&folder, &format!("game-turns/0001/public/{file}"));
        assert!(
            !["secret()", "example.invalid", "private.svg"]
                .iter()
                .any(|word| written.contains(word))
        );
    }
    let (_, drawn) = pixels(&folder, "game-turns/0001/public/map.png");
    assert!(drawn.contains(&[0, 100, 0]) && !drawn.contains(&[255, 0, 255]));
}

#[test]
fn a_new_game_takes_its_places_from_a_png_and_numbers_them() {
    let folder = Folder::new();
    folder.write("downloads/world.png", painted_map());
    let told = folder.ok(&["new", "regiments", "game", "--map", "downloads/world.png"]);
    assert!(
        told.contains("3 places") && told.contains("game-numbered.png"),
        "{told}"
    );
    let places = folder.table("game.xlsx", "Places");
    assert_eq!(
        places.texts("", "Neighbours"),
        ["Region 2", "Region 1; Region 3", "Region 2"]
    );
    assert_eq!(places.texts("Place=Region 2", "X"), ["240"]);
    assert_eq!(
        folder
            .table("game.xlsx", "Game")
            .texts("Setting=Map", "Value"),
        ["world.png"]
    );
    assert_eq!(folder.files()["world.png"], painted_map());
    assert!(pixels(&folder, "game-numbered.png") != pixels(&folder, "world.png"));
}

#[test]
fn a_new_game_keeps_a_maps_names_as_text_and_writes_over_nothing() {
    let folder = Folder::new();
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 10'>\
        <rect name='=1+1' width='10' height='10'/><rect id='007' x='10' width='10' height='10'/></svg>";
    folder.write("in/world.svg", svg);
    folder.ok(&["new", "mapgame", "game", "--map", "in/world.svg"]);
    assert_eq!(
        folder.table("game.xlsx", "Places").texts("", "Neighbours"),
        ["007", "=1+1"]
    );

    folder.write("world.svg", "another map");
    let before = folder.files();
    let ran = folder.run(&["new", "mapgame", "second", "--map", "in/world.svg"]);
    assert!(
        ran.status == 1 && ran.stderr.contains("it is there already"),
        "{ran:?}"
    );
    assert_eq!(folder.files(), before);
}
