// Starter adapters for the halving suite, each with the usual JSON library of its language.

export const GO = `// An adapter for Concordat. Only claim and execute need to change.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/big"
	"os"
	"runtime/debug"
)

type envelope = map[string]any

// Add "profiles" and "capabilities" lists to claim only a part of the spec.
var claim = map[string]any{"implementation": "my-implementation", "version": "0.1.0"}

// Call your implementation here. If it rejects the input, return a rejection. A panic makes the case an error.
func execute(operation string, input json.RawMessage) envelope {
	if operation != "halve" {
		return envelope{"unavailable": "no operation " + operation}
	}
	// Read numbers as *big.Int or json.Number. In a field of the type any they would be rounded.
	var given struct{ N *big.Int }
	if err := json.Unmarshal(input, &given); err != nil {
		panic(err)
	}
	if given.N.Bit(0) == 1 {
		return envelope{"ok": false, "error": "odd"}
	}
	return envelope{"ok": true, "result": map[string]any{"half": new(big.Int).Rsh(given.N, 1)}}
}

type request struct {
	ID        int64
	Operation string
	Input     json.RawMessage
}

// answer gives the reply to one request, as a line of JSON.
func answer(call request) (line []byte) {
	// A panic(nil) leaves nothing to recover, so the missing line is what shows a panic.
	defer func() {
		if cause := recover(); line == nil {
			debug.PrintStack()
			line = encode(call.ID, envelope{"threw": fmt.Sprint("panic: ", cause)})
		}
	}()
	if call.Operation == "meta.claim" {
		return encode(call.ID, envelope{"ok": true, "result": claim})
	}
	return encode(call.ID, execute(call.Operation, call.Input))
}

func encode(id int64, reply envelope) []byte {
	reply["id"] = id
	line, err := json.Marshal(reply)
	if err != nil {
		panic(err)
	}
	return append(line, '\\n')
}

func main() {
	// From here on, fmt.Println writes to standard error and not among the replies.
	replies := os.Stdout
	os.Stdout = os.Stderr
	requests := json.NewDecoder(bufio.NewReader(os.Stdin))
	for {
		var call request
		if err := requests.Decode(&call); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if _, err := replies.Write(answer(call)); err != nil {
			log.Fatal(err)
		}
	}
}
`;

export const JAVA = String.raw`// An adapter for Concordat. It needs Gson (com.google.code.gson:gson). Only CLAIM and execute need to change.
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigInteger;
import java.util.Map;
import java.util.regex.Pattern;

public class Adapter {
    // Add "profiles" and "capabilities" lists to claim only a part of the spec.
    static final Map<String, Object> CLAIM = Map.of("implementation", "my-implementation", "version", "0.1.0");

    // Call your implementation here. If it rejects the input, return a rejection. An exception makes the case an error.
    static Map<String, Object> execute(String operation, JsonElement input) throws Exception {
        if (!operation.equals("halve")) return Map.of("unavailable", "no operation " + operation);
        // A JsonElement keeps a number's text. Read as an Object or a double, it would be rounded.
        BigInteger n = input.getAsJsonObject().get("n").getAsBigInteger();
        if (n.testBit(0)) return Map.of("ok", false, "error", "odd");
        return Map.of("ok", true, "result", Map.of("half", n.shiftRight(1)));
    }

    static final Gson GSON = new GsonBuilder().serializeNulls().create();
    static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    /** The reply to one request. Both are JSON. */
    static String answer(String line) {
        JsonObject request = JsonParser.parseString(line).getAsJsonObject();
        String operation = request.get("operation").getAsString();
        try {
            if (operation.equals("meta.claim")) return encode(request, Map.of("ok", true, "result", CLAIM));
            return encode(request, execute(operation, request.get("input")));
        } catch (Throwable thrown) {
            thrown.printStackTrace();
            return encode(request, Map.of("threw", thrown.toString()));
        }
    }

    static String encode(JsonObject request, Map<String, Object> envelope) {
        JsonObject reply = GSON.toJsonTree(envelope).getAsJsonObject();
        reply.add("id", request.get("id"));
        // Without an escape, UTF-8 would turn each of these into a question mark.
        return LONE_SURROGATE.matcher(reply.toString())
                .replaceAll(found -> "\\\\u" + Integer.toHexString(found.group().charAt(0)));
    }

    public static void main(String[] arguments) throws IOException {
        // From here on, System.out writes to standard error and not among the replies.
        PrintStream replies = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = requests.readLine()) != null; ) replies.println(answer(line));
    }
}
`;

export const CARGO_MANIFEST = `[package]
name = "adapter"
version = "0.1.0"
edition = "2021"
publish = false

[dependencies]
# The features keep every number's text, and the order of keys.
serde_json = { version = "1", features = ["arbitrary_precision", "preserve_order"] }

# Remove this to make the adapter a member of your own workspace.
[workspace]
`;

export const RUST = String.raw`//! An adapter for Concordat. Only claim and execute need to change.
use serde_json::{json, Value};
use std::fs::File;
use std::io::{self, Write};
use std::panic;

/// Add "profiles" and "capabilities" lists to claim only a part of the spec.
fn claim() -> Value {
    json!({ "implementation": "my-implementation", "version": "0.1.0" })
}

/// Call your implementation here. If it rejects the input, return a rejection. A panic makes the case an error.
fn execute(operation: &str, input: &Value) -> Value {
    if operation != "halve" {
        return json!({ "unavailable": format!("no operation {operation}") });
    }
    // A Value keeps a number's text, so it can be parsed as an integer of any width.
    let n: i128 = input["n"].to_string().parse().expect("n is an integer of 128 bits");
    if n % 2 != 0 {
        return json!({ "ok": false, "error": "odd" });
    }
    json!({ "ok": true, "result": { "half": n / 2 } })
}

/// The reply to one request.
fn answer(line: &str) -> Value {
    // A request begins {"id":N, and that is enough to answer one that serde_json cannot read.
    let id: u64 = line.split([':', ',']).nth(1).and_then(|id| id.trim().parse().ok()).expect("a request has an id");
    let outcome = panic::catch_unwind(|| {
        let request: Value = serde_json::from_str(line).expect("serde_json can read the request");
        match request["operation"].as_str().expect("a request has an operation") {
            "meta.claim" => json!({ "ok": true, "result": claim() }),
            operation => execute(operation, &request["input"]),
        }
    });
    let mut reply = outcome.unwrap_or_else(|cause| {
        let message = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        json!({ "threw": format!("panic: {}", message.unwrap_or("no message")) })
    });
    reply["id"] = json!(id);
    reply
}

/// Gives the real standard output. From here on, println! writes to standard error and not among the replies.
#[cfg(unix)]
fn take_stdout() -> io::Result<File> {
    use std::os::unix::io::AsFd;
    extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open for as long as the process runs.
    if unsafe { dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(replies.into())
}

#[cfg(windows)]
fn take_stdout() -> io::Result<File> {
    use std::os::windows::io::{AsHandle, AsRawHandle, RawHandle};
    extern "system" {
        fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    }
    const STD_OUTPUT_HANDLE: i32 = -11;
    let replies = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the handle is open for as long as the process runs.
    if unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(replies.into())
}

fn main() -> io::Result<()> {
    let mut replies = take_stdout()?;
    for line in io::stdin().lines() {
        replies.write_all(format!("{}\n", answer(&line?)).as_bytes())?;
    }
    Ok(())
}
`;
