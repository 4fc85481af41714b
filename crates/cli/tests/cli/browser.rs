//! Headless Chromium, driven by its DevTools protocol over a pipe. It opens only files.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Sandbox, wait_until};

/// Chromium reads the protocol from descriptor 3 and writes it to 4.
const LAUNCH: &str = "exec chromium --headless --remote-debugging-pipe --disable-gpu \
    --disable-quic --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    session: Option<String>,
    events: Vec<Value>,
}

impl Browser {
    pub fn new(sandbox: &Sandbox) -> Browser {
        // As root, Chromium does not start with its sandbox.
        let is_root = sandbox.path(".").metadata().unwrap().uid() == 0;
        let mut child = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .arg(format!(
                "--user-data-dir={}",
                sandbox.path("profile").display()
            ))
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Browser {
            child,
            answers,
            calls: 0,
            session: None,
            events: Vec::new(),
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        let session = browser.call("Target.attachToTarget", attach);
        browser.session = session["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Opens a file in a window of this width.
    pub fn open(&mut self, file: &Path, width: u32) {
        let size = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.events.clear();
        self.call(
            "Page.navigate",
            json!({"url": format!("file://{}", file.display())}),
        );
        wait_until(|| self.eval("location.protocol + document.readyState") == "file:complete");
    }

    pub fn use_media(&mut self, media: &str) {
        self.call("Emulation.setEmulatedMedia", json!({ "media": media }));
    }

    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let parameters = json!({"expression": expression, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", parameters);
        assert!(answer.get("exceptionDetails").is_none(), "{answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.eval(&format!("document.querySelector('{selector}').innerText"));
        text.as_str().unwrap().to_owned()
    }

    /// The text of each cell of the tables' bodies under `selector`.
    pub fn rows(&mut self, selector: &str) -> Vec<Vec<String>> {
        let rows = format!(
            "[...document.querySelectorAll('{selector} tbody tr')].map(row => \
             [...row.querySelectorAll('th, td:not(.drawing)')].map(cell => cell.innerText))"
        );
        serde_json::from_value(self.eval(&rows)).unwrap()
    }

    pub fn click(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector('{selector}').click()"));
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    /// Every console message, exception and request since the page was opened, but for the request
    /// for the page itself.
    pub fn complaints(&mut self) -> Vec<Value> {
        let address = self.eval("location.href");
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => true,
            "Network.requestWillBeSent" => {
                let url = &event["params"]["request"]["url"];
                *url != address && url != "data:,"
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).cloned().collect()
    }

    fn send(&mut self, method: &str, parameters: Value) -> std::io::Result<()> {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            call["sessionId"] = json!(session);
        }
        let pipe = self.child.stdin.as_mut().unwrap();
        pipe.write_all(format!("{call}\0").as_bytes())
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == self.calls {
                assert!(message.get("error").is_none(), "{message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        let _ = self.send("Browser.close", json!({}));
        let _ = std::io::copy(&mut self.answers, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
