//! Files that are damaged, protected, misnamed or too large.

use super::*;

#[track_caller]
fn assert_refused(name: &str, bytes: impl Into<Vec<u8>>, words: &str) {
    let problem = Book::from_bytes(name, bytes.into()).unwrap_err();
    assert!(
        problem.message.contains(words) && problem.at.is_some() && problem.help.is_some(),
        "{problem}"
    );
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:spreadsheet><table:table table:name=\"S\">{rows}</table:table></office:spreadsheet>"
    );
    zipped([
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

#[test]
fn a_misnamed_file_is_told_for_what_it_is() {
    let xlsx = book(&[("S", "1")]).bytes().unwrap().to_vec();
    assert_refused("a.xls", xlsx.clone(), "really an Excel workbook");
    assert_refused("a.csv", xlsx.clone(), "really an Excel workbook");
    assert_refused("a.numbers", xlsx, "kind of file");
    assert_refused(
        "a.xlsx",
        include_bytes!("topic-tabs.xls"),
        "really an Excel 97-2003",
    );
    assert_refused("a.xlsx", ods(""), "really an OpenDocument");
    assert_refused("a.xlsx", "a,b\n1,2", "really plain text");
    assert_refused("a.xlsx", "<!DOCTYPE html><p>Sign in", "really a web page");
    assert_refused("a.xlsx", zipped([("a.txt", "x")]), "no workbook in it");
    assert_refused("a.xlsx", "", "empty");
    assert_refused("a.csv", [1, 0, 0, 0, 2, 0, 0, 0, 0, 9], "not text");
}

#[test]
fn a_protected_file_is_told_so() {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("EncryptedPackage").unwrap();
    assert_refused("a.xlsx", file.into_inner().into_inner(), "password");
    let mut sealed = parts(&ods(""));
    sealed.insert(
        "META-INF/manifest.xml".into(),
        "<manifest:encryption-data/>".into(),
    );
    assert_refused("a.ods", zipped(sealed), "password");
}

#[test]
fn a_damaged_file_is_told_so() {
    let good = book(&[("S", "1\n2")]);
    assert_refused("a.xlsx", &good.bytes().unwrap()[..2000], "cut short");
    assert_refused(
        "a.xls",
        &include_bytes!("topic-tabs.xls")[..3000],
        "cut short",
    );
    assert_refused("a.csv", "a,b\n1,\"open\n2,3\n", "quotation mark");
    for (old, new) in [
        ("</sheetData>", ""),
        ("r=\"2\"", "r=\"1\""),
        ("A2", "ZZZZ2"),
        ("<v>2</v>", "<f t=\"shared\" si=\"9\"/>"),
    ] {
        assert_refused(
            "a.xlsx",
            altered(&good, FIRST_SHEET, |xml| xml.replace(old, new)),
            "damaged",
        );
    }
}

#[test]
fn no_damage_to_a_part_brings_a_panic() {
    let good = parts(fixture("decorated.xlsx").bytes().unwrap());
    let edits = [
        append("Units!A1:F3", "a | 1"),
        append("Nations!A1:C2", "a"),
        add_column("Units!G1", "a"),
        add_column("New!A1", "a"),
    ];
    let mut written = 0;
    for (name, bytes) in good
        .iter()
        .filter(|(name, _)| !name.contains("theme") && !name.starts_with("docProps"))
    {
        for (step, at) in (60..bytes.len()).step_by(131).enumerate() {
            let harm = ["", "<", "\"", "é", "4294967295", "/>"][step % 6].as_bytes();
            let mut bad = good.clone();
            bad.insert(
                name.clone(),
                [&bytes[..at], harm, &bytes[at + 1..]].concat(),
            );
            written += Book::from_bytes("a.xlsx", zipped(bad))
                .map_or(0, |book| usize::from(book.write(&edits).is_ok()));
        }
    }
    assert!(written > 50, "{written}");
}

#[test]
fn a_small_file_cannot_claim_much_memory() {
    let array =
        "<sheetData><row><c><f t=\"array\" ref=\"A1:XFD1048576\">1</f></c></row></sheetData>";
    assert_refused(
        "a.xlsx",
        altered(&book(&[("S", "")]), FIRST_SHEET, |xml| {
            xml.replace("<sheetData/>", array)
        }),
        "too large",
    );
    let repeated = |rows, cell: &str| {
        format!("<table:table-row table:number-rows-repeated=\"{rows}\">{cell}</table:table-row>")
    };
    let wide = "<table:table-cell table:number-columns-repeated=\"1000\"><text:p>x</text:p></table:table-cell>";
    assert_refused(
        "a.ods",
        ods(&repeated(1_000_000, wide)),
        "over 10 million cells",
    );
    let stray = Book::from_bytes(
        "a.ods",
        ods(&(repeated(1_048_575, "<table:table-cell/>") + &*repeated(1, wide))),
    )
    .unwrap();
    assert_eq!(
        (stray.sheets[0].rows.len(), value(&stray, "S!ALL1048576")),
        (1, text("x"))
    );
    assert_refused("a.csv", "\n".repeat(1_048_576) + "x", "more rows");
    assert_refused("a.csv", ",".repeat(20_000) + "x", "more columns");
}

#[test]
fn a_players_file_has_tighter_limits() {
    let refusal = |name, bytes| Book::submitted(name, bytes).unwrap_err().message;
    let padded = altered(&book(&[("S", "1")]), "padding", |_| " ".repeat(26 << 20));
    assert!(refusal("a.xlsx", padded.clone()).contains("unpacks to over 25 MB"));
    assert!(refusal("a.csv", "x".repeat(40_000).into()).contains("longer than a cell"));

    // The same file, lying about the size of that part.
    let stated = (26u32 << 20).to_le_bytes();
    let mut lying = padded;
    while let Some(at) = lying.windows(4).position(|bytes| bytes == stated) {
        lying[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    assert!(refusal("a.xlsx", lying).contains("damaged"));
}
