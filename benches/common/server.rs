//! The real `gridpilot serve`, and a client of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const TOKEN: &str = "the-token-of-a-benchmark";

/// It ends when this is dropped.
pub struct Server {
    child: Child,
    pub address: String,
}

impl Server {
    pub fn start<'a>(
        mut program: Command,
        flags: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self> {
        let child = (program
            .args(["serve", "--json", "--listen", "0"])
            .args(flags))
        .args(["--set", "api.requests_per_second=1000000"])
        .envs([("GRIDPILOT_API_TOKEN", TOKEN), ("GRIDPILOT_LOG", "error")])
        .stdout(Stdio::piped())
        .spawn()?;
        let address = String::new();
        let mut server = Self { child, address };
        let mut lines = BufReader::new(server.child.stdout.as_mut().context("no output")?).lines();
        let access: Value = serde_json::from_str(&lines.next().context("it did not start")??)?;
        let url = access["url"].as_str().context("no address")?;
        server.address = url.trim_start_matches("http://").into();
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct Client(pub BufReader<TcpStream>);

impl Client {
    pub fn connect(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        Ok(Self(BufReader::new(stream)))
    }

    /// Sends a request, and gives the length of the answer's body.
    pub fn send(&mut self, request: &str, body: &str) -> Result<usize> {
        let head = format!(
            "Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {}",
            body.len()
        );
        self.0
            .get_mut()
            .write_all(format!("{request}\r\n{head}\r\n\r\n{body}").as_bytes())?;
        let lines = self.0.by_ref().lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        ensure!(
            head.first().is_some_and(|status| status.contains(" 200 ")),
            "{request}: {head:?}"
        );
        Ok(head
            .iter()
            .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
            .unwrap_or(0))
    }

    pub fn answer(&mut self, request: &str, body: &str) -> Result<Vec<u8>> {
        let mut answer = vec![0; self.send(&format!("{request} HTTP/1.1"), body)?];
        self.0.read_exact(&mut answer)?;
        Ok(answer)
    }

    pub fn call(&mut self, request: &str, body: &Value) -> Result<Value> {
        Ok(serde_json::from_slice(
            &self.answer(request, &body.to_string())?,
        )?)
    }
}
