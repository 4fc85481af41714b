use std::io::Cursor;

use bship_contest::{Listing, Problem, Project};
use zip::write::SimpleFileOptions;

use crate::support::{describe, folder_of, list, only_entry, zip_of};

fn describe_zip(bytes: Vec<u8>) -> String {
    describe(&only_entry(&folder_of(&[("ada.zip", bytes)])), None)
}

/// Changes the unpacked size that the first file claims.
fn with_claimed_size(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    for (signature, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let start = zip.windows(4).position(|bytes| bytes == signature).unwrap() + offset;
        zip[start..start + 4].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn archives_as_people_make_them_are_unpacked() {
    let from_windows = zip_of(&[("ship\\src\\bot.js", ""), ("ship\\README.md", "")]);
    assert_eq!(
        describe_zip(from_windows),
        "node ./src/bot.js [README.md src/bot.js]"
    );
    let twice = zip_of(&[("inner.ZIP", zip_of(&[("bot.js", "")]))]);
    assert_eq!(describe_zip(twice), "node ./bot.js [bot.js]");
    let with_data = zip_of(&[("bot.js", vec![]), ("book.zip", zip_of(&[("a", "")]))]);
    assert_eq!(describe_zip(with_data), "node ./bot.js [book.zip bot.js]");
}

#[test]
fn a_path_that_leaves_the_folder_is_refused_and_a_link_is_left_out() {
    for name in ["../bot.js", "a/../../bot.js", "..\\bot.js"] {
        assert!(
            describe_zip(zip_of(&[(name, "")])).contains("leaves its folder"),
            "{name}"
        );
    }
    assert_eq!(
        describe_zip(zip_of(&[("/srv/bot.js", "")])),
        "node ./bot.js [bot.js]"
    );
    let dots = folder_of(&[
        ("ada/...zip", zip_of(&[("bot.js", "")])),
        ("ada/a.txt", vec![]),
    ]);
    assert_eq!(describe(&only_entry(&dots), None), "node ./bot.js [bot.js]");

    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer
        .add_symlink("bot.js", "../ben/bot.js", SimpleFileOptions::default())
        .unwrap();
    assert!(describe_zip(writer.finish().unwrap().into_inner()).starts_with("it has no bot"));
}

#[test]
fn an_archive_is_bounded_in_size_count_and_depth() {
    let small = || zip_of(&[("bot.js", "x".repeat(1000))]);
    assert!(describe_zip(with_claimed_size(small(), 300 << 20)).contains("more than 256MB"));
    assert!(describe_zip(with_claimed_size(small(), 10)).contains("cannot be unpacked"));

    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..=20_000 {
        writer
            .add_directory(number.to_string(), SimpleFileOptions::default())
            .unwrap();
    }
    assert!(describe_zip(writer.finish().unwrap().into_inner()).contains("more than 20000 files"));

    let deep = format!("{}bot.js", "a/".repeat(100));
    assert!(describe_zip(zip_of(&[(&deep, "")])).contains("more than 64 deep"));
    let nested = (0..5).fold(small(), |inner, _| zip_of(&[("again.zip", inner)]));
    assert!(describe_zip(nested).starts_with("it has no bot"));
}

#[test]
fn a_students_damaged_archive_is_their_problem_alone() {
    let mut cut = zip_of(&[("bot.js", "")]);
    cut.truncate(cut.len() / 2);
    assert!(describe_zip(cut).starts_with("'ada.zip' is not a ZIP file, or is truncated"));
}

#[test]
fn a_damaged_download_is_no_students_problem() {
    let class = zip_of(&[("ada.js", "x".repeat(1000)), ("ben.js", String::new())]);
    let folder = folder_of(&[
        ("cut.zip", class[..class.len() / 2].to_vec()),
        ("wrong.zip", with_claimed_size(class, 10)),
    ]);
    let refused = Listing::of_download(&folder.path().join("cut.zip"), &[], &|_| false);
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("download it again")
    );
    let ada = &list(&folder.path().join("wrong.zip")).submissions[0];
    assert!(matches!(Project::of(ada, None), Err(Problem::Host(_))));
}
