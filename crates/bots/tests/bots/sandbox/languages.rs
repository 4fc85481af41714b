//! What must still work in the sandbox: each language's runtime, and its compiler.

use super::*;

#[test]
fn python_in_a_virtual_environment_and_node_work() {
    for class in oldest_and_newest(&["python3", "node"]) {
        class.write(
            "entries/ada/bot.js",
            include_str!("../../../../../bots/starter.js"),
        );
        let starter = include_str!("../../../../../bots/starter.py");
        class.write(
            "entries/ada/bot.py",
            &format!("import asyncio, installed\n{starter}"),
        );
        let status = Command::new("python3")
            .args(["-m", "venv", "--without-pip", "venv"])
            .current_dir(class.path(""))
            .status();
        assert!(status.unwrap().success());
        let mut versions = fs::read_dir(class.path("venv/lib")).unwrap();
        let library = versions.next().unwrap().unwrap().path();
        fs::write(library.join("site-packages/installed.py"), "").unwrap();

        for words in [["../../venv/bin/python", "bot.py"], ["node", "bot.js"]] {
            let bot = program(&words).in_folder(class.path("entries/ada"));
            assert_eq!(outcome(bot.sandboxed(class.sandbox())), Ok(()));
        }
    }
}

#[test]
fn bots_in_c_and_java_are_built_and_play() {
    for class in oldest_and_newest(&["cc", "javac"]) {
        class.write(
            "entries/ada/bot.c",
            r#"#include <stdio.h>
        int main(void) {
            char line[999];
            for (int n = 0; fgets(line, sizeof line, stdin); fflush(stdout))
                if (line[0] == 'b') puts("ready");
                else if (line[0] == 's') printf("%d %d\n", n % 5, n / 5), n++;
        }"#,
        );
        class.write(
            "entries/ada/Bot.java",
            r#"class Bot {
            static Object garbage;
            public static void main(String[] words) throws Exception {
                java.io.File.createTempFile("bot", null);
                var in = new java.util.Scanner(System.in);
                for (int n = 0; in.hasNextLine();) {
                    var line = in.nextLine();
                    if (line.startsWith("b")) System.out.println("ready");
                    if (line.startsWith("s")) System.out.println(n % 5 + " " + n++ / 5);
                    for (int i = 0; i < 500; i++) garbage = new byte[100000];
                }
            }
        }"#,
        );
        let folder = class.path("entries/ada");
        let confined = |text| Program::parse(text).unwrap().sandboxed(class.sandbox());
        for (builder, bot) in [("cc -o bot bot.c", "./bot"), ("javac Bot.java", "java Bot")] {
            build(
                &Processes::default(),
                &confined(builder),
                &folder,
                PATIENT.start,
            )
            .unwrap();
            assert_eq!(outcome(confined(bot).in_folder(&folder)), Ok(()));
        }
    }
}

#[test]
fn a_build_writes_only_to_its_folder_and_its_failure_shows_its_last_words() {
    for class in classes(&[]) {
        let built = |script, limit| {
            let command = shell(script).sandboxed(class.sandbox());
            build(
                &Processes::default(),
                &command,
                &class.path("out/ada"),
                limit,
            )
        };
        class.write("out/ada/source", "");
        built("cp source made", PATIENT.start).unwrap();
        assert!(class.path("out/ada/made").exists());
        for script in [
            "cp source ..",
            "cat ../run.json",
            "cp source ../../entries/ada",
        ] {
            assert_has(
                built(script, PATIENT.start).unwrap_err(),
                "Permission denied",
            );
        }
        assert_has(
            built("seq 50000; exit 2", PATIENT.start).unwrap_err(),
            "    50000",
        );
        assert_has(
            built("sleep 60", IMPATIENT.answer).unwrap_err(),
            "did not finish within 100ms",
        );
    }
}
