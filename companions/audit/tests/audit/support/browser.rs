//! A real Chromium, driven through its debugging pipe. It can reach only 127.0.0.1.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Dir, Running, find};

const FLAGS: &str = "--headless --no-sandbox --disable-gpu --no-first-run --no-proxy-server \
    --disable-background-networking --remote-debugging-pipe --user-data-dir=profile";

pub(crate) struct Browser {
    process: Running,
    messages: Receiver<Value>,
    session: Value,
    /// The pages that have loaded and that nobody has waited for.
    loads: usize,
    dir: Dir,
}

impl Browser {
    pub(crate) fn start() -> Option<Self> {
        let dir = Dir::new();
        let mut command = dir.tool("sh", "-c");
        // It reads from descriptor 3, and writes to 4.
        command.arg("exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null >log 2>&1").arg(find("chromium")?);
        command
            .args(FLAGS.split(' '))
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        let mut process = Running::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (pipe, (sender, messages)) = (process.0.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut all = BufReader::new(pipe).split(0).map_while(Result::ok);
            all.try_for_each(|message| sender.send(serde_json::from_slice(&message).unwrap()))
        });
        let mut browser = Self { process, messages, session: Value::Null, loads: 0, dir };
        let mut tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        tab["flatten"] = true.into();
        browser.session = browser.call("Target.attachToTarget", tab)["sessionId"].take();
        Some(browser)
    }

    pub(crate) fn open(&mut self, url: &str) {
        self.load("Page.navigate", json!({ "url": url }));
    }

    /// For a link or a button that leads to another page.
    pub(crate) fn click(&mut self, selector: &str) {
        let script = format!("document.querySelector({}).click()", json!(selector));
        self.load("Runtime.evaluate", json!({ "expression": script }));
    }

    pub(crate) fn evaluate(&mut self, script: &str) -> Value {
        let parameters = json!({ "expression": script, "returnByValue": true });
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    /// What each of these elements shows, with single spaces.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts =
            self.evaluate(&format!(r"{all}.map(it => it.innerText.replace(/\s+/g, ' ').trim())"));
        serde_json::from_value(texts).unwrap()
    }

    fn load(&mut self, method: &str, parameters: Value) {
        self.call("Page.enable", json!({}));
        self.loads = 0;
        self.call(method, parameters);
        while self.loads == 0 {
            self.receive();
        }
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        // If the browser has ended, `receive` says why.
        let _ = self.process.0.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes());
        loop {
            let mut message = self.receive();
            if message["id"] == 1 {
                let has_failed = !message["result"]["exceptionDetails"].is_null();
                assert!(message["error"].is_null() && !has_failed, "{request}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(Duration::from_secs(120));
        let message =
            message.unwrap_or_else(|_| panic!("chromium is silent: {}", self.dir.read("log")));
        self.loads += usize::from(message["method"] == "Page.loadEventFired");
        message
    }
}
