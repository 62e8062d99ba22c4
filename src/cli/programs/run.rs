//! Runs a program once: the request in, a bounded answer out. Dropping the work kills it.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdout};

use crate::intake::Program;

/// The largest answer that is read.
const MAX_ANSWER_BYTES: usize = 1 << 20;
/// How long output is still read after the program has ended. Something it left running
/// may hold the pipe open for ever.
const LAST_OUTPUT: Duration = Duration::from_millis(250);

/// Runs `program` and returns its standard output.
pub(super) async fn for_answer(program: &Program, request: &str) -> Result<Vec<u8>, String> {
    run(program, request, Stdio::piped())
        .await
        .map_err(|why| format!("{program} {why}"))
}

/// Runs `program` for what it does; its standard output is dropped.
pub(super) async fn for_effect(program: &Program, request: &str) -> Result<(), String> {
    run(program, request, Stdio::null())
        .await
        .map(drop)
        .map_err(|why| format!("{program} {why}"))
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("could not be run: {0}")]
    Io(#[from] io::Error),
    #[error("answered with more than the limit of {} MB", MAX_ANSWER_BYTES >> 20)]
    Oversized,
    #[error("failed ({0})")]
    Failed(ExitStatus),
}

async fn run(program: &Program, request: &str, stdout: Stdio) -> Result<Vec<u8>, Fault> {
    let mut command = program.command();
    command
        .stdin(Stdio::piped())
        .stdout(stdout)
        .kill_on_drop(true);
    #[cfg(unix)]
    let (mut child, job) = super::job::Job::spawn(&mut command)?;
    #[cfg(not(unix))]
    let mut child = command.spawn()?;

    let exchange = exchange(&mut child, request);
    #[cfg(unix)]
    let exchange = job.supervise(exchange);
    exchange.await
}

async fn exchange(child: &mut Child, request: &str) -> Result<Vec<u8>, Fault> {
    let (stdin, mut stdout) = (child.stdin.take(), child.stdout.take());
    let mut answer = Vec::new();
    let send = async {
        if let Some(mut stdin) = stdin {
            // A program is free not to read its request.
            let _ = stdin.write_all(request.as_bytes()).await;
        }
        std::future::pending().await
    };
    let end = async {
        let status = child.wait().await?;
        if status.success() {
            Ok(())
        } else {
            Err(Fault::Failed(status))
        }
    };
    tokio::select! {
        () = send => {}
        Err(fault) = receive(&mut stdout, &mut answer) => return Err(fault),
        ended = end => ended?,
    }
    tokio::time::timeout(LAST_OUTPUT, receive(&mut stdout, &mut answer))
        .await
        .unwrap_or(Ok(()))?;
    Ok(answer)
}

/// Reads to the end of the output. Nothing is lost if this is dropped and begun again.
async fn receive(stdout: &mut Option<ChildStdout>, answer: &mut Vec<u8>) -> Result<(), Fault> {
    let Some(stdout) = stdout else { return Ok(()) };
    while stdout.read_buf(answer).await? > 0 {
        if answer.len() > MAX_ANSWER_BYTES {
            return Err(Fault::Oversized);
        }
    }
    Ok(())
}
