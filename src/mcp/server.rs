//! The protocol on standard input and output, and the log of calls.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::{Instant, SystemTime},
};

use anyhow::Context;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::{RequestContext, ServerInitializeError},
};
use serde_json::Value;
use tokio::sync::Mutex;

use super::{
    page::{Page, clipped},
    tools::{INSTRUCTIONS, Toolbox, catalogue},
};
use crate::{extract::on_workers, query::tokens, report::tool_log::ToolCall};

/// Serves until the client closes standard input. Each call is appended to `log`.
pub fn serve(toolbox: Toolbox, log: Option<&Path>) -> anyhow::Result<()> {
    let open = |path: &Path| {
        let file = File::options().create(true).append(true).open(path);
        file.with_context(|| format!("cannot write {}", path.display()))
    };
    let server = Server(Arc::new(Mutex::new(Desk { toolbox, log: log.map(open).transpose()? })));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => anyhow::Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the client did not start a session"),
        }
    });
    // Nobody is left to read the answer to a call that still runs.
    runtime.shutdown_background();
    served
}

/// Calls take turns: each one uses every core, and the next profits from its cache.
struct Server(Arc<Mutex<Desk>>);

struct Desk {
    toolbox: Toolbox,
    log: Option<File>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("assay", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalogue()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut desk = self.0.clone().lock_owned().await;
        if context.ct.is_cancelled() {
            return Err(ErrorData::internal_error("the call was cancelled", None));
        }
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let answer = tokio::task::spawn_blocking(move || desk.call(&request.name, &arguments));
        let Page { text, is_error } =
            answer.await.map_err(|panic| ErrorData::internal_error(panic.to_string(), None))?;
        let result = if is_error { CallToolResult::error } else { CallToolResult::success };
        Ok(result(vec![ContentBlock::text(text)]).into())
    }
}

impl Desk {
    fn call(&mut self, tool: &str, arguments: &Value) -> Page {
        let (time, start) = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now());
        let page = on_workers(|| self.toolbox.call(tool, arguments));
        let ms = start.elapsed().as_micros() as f64 / 1000.0;
        if let Some(log) = &mut self.log {
            let call = ToolCall {
                time: time.as_millis() as u64,
                tool: clipped(tool),
                arguments: clipped(&arguments.to_string()),
                ms,
                tokens: tokens::count(&page.text),
                is_error: page.is_error,
            };
            if let Err(error) = log.write_all(call.line().as_bytes()) {
                let _ = writeln!(io::stderr(), "warning: cannot write the log: {error}");
            }
        }
        page
    }
}
