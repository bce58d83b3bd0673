// muse-memory for OpenCode. `muse-memory install` writes this file, and `uninstall` removes it.
// It only carries events to the Python hooks, and their answers back.
import { execFile } from "node:child_process"

const SETUP = {}

// A hook's answer. Whatever goes wrong, it is empty, and the session goes on.
function run(event, payload) {
  const { command: [program, ...args], timeout } = SETUP.hooks[event]
  return new Promise((resolve, reject) => {
    const done = (error, output) => (error ? reject(error) : resolve(output))
    const { stdin } = execFile(program, args, { timeout, windowsHide: true }, done)
    stdin.on("error", reject).end(JSON.stringify(payload))
  }).then(JSON.parse).catch(() => ({}))
}

async function server({ client, directory }) {
  const sessions = new Map()
  const created = new Set()
  let unawaited = Promise.resolve() // OpenCode does not wait for its events, so we do

  async function send(event, session, fields) {
    const answer = await run(event, { cwd: directory, ...session.who, ...fields })
    if (answer.systemMessage) {
      const body = { message: answer.systemMessage, variant: "info" }
      client.tui.showToast({ body }).catch(() => {})
    }
    return answer.hookSpecificOutput ?? {}
  }

  async function start(id, agent) {
    const found = await client.session.get({ path: { id } }).catch(() => ({}))
    const parent = found.data?.parentID && (await sessionOf(found.data.parentID))
    const who = parent ? { ...parent.who, agent_id: id, agent_type: agent } : { session_id: id }
    const source = created.has(id) ? "startup" : "resume"
    const told = await send(parent ? "SubagentStart" : "SessionStart", { who }, { source })
    return { who, digest: told.additionalContext, reply: "" }
  }

  async function sessionOf(id, agent) {
    await unawaited
    if (!sessions.has(id)) sessions.set(id, start(id, agent))
    return sessions.get(id)
  }

  // For an event of a main session that we know of.
  function later(id, step) {
    const known = sessions.get(id)
    unawaited = unawaited
      .then(() => known)
      .then((session) => session && !session.who.agent_id && step(session))
      .catch(() => {})
  }

  return {
    async config(config) {
      config.mcp = { ...SETUP.mcp, ...config.mcp }
      config.command = { ...SETUP.commands, ...config.command }
      // It would run every tool unasked. The last rule that matches wins, so the user's come last.
      if (typeof config.permission !== "string") {
        config.permission = { ...SETUP.permission, ...config.permission }
      }
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), SETUP.skills] }
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const session = await sessionOf(sessionID, message.agent)
      // A synthetic part is OpenCode's, such as the text of an attached file.
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (session.who.agent_id || !typed.length) return
      const prompt = typed.map((part) => part.text).join("\n")
      const { additionalContext: text } = await send("UserPromptSubmit", session, { prompt })
      const id = `${parts.at(-1).id}m` // parts are sorted by id
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      await unawaited
      const digest = (await sessions.get(sessionID))?.digest
      // Some models take only one system message.
      if (digest) system.push([system.pop(), digest].filter(Boolean).join("\n\n"))
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (!new RegExp(SETUP.guarded).test(tool)) return
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args }
      const answer = await send("PreToolUse", await sessionOf(sessionID), call)
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason)
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const { additionalContext: text } = await send("PostToolUse", await sessionOf(sessionID), {
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        tool_response: result?.output ?? result?.content,
        exit_code: result?.metadata?.exit,
      })
      if (text && typeof result?.output === "string") result.output += `\n\n${text}`
      else if (text) result?.content?.push({ type: "text", text })
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      const session = await sessions.get(sessionID)
      if (session) session.reply = text
    },

    async event({ event: { type, properties } }) {
      const id = properties?.sessionID
      if (type === "session.created") created.add(id)
      if (type === "session.idle") {
        later(id, (session) => {
          const last_assistant_message = session.reply
          session.reply = ""
          return send("Stop", session, { last_assistant_message })
        })
      }
      if (type === "session.compacted") {
        later(id, async (session) => {
          session.reply = "" // the summary, which may hold what was private
          session.digest = (await send("SessionStart", session, { source: "compact" })).additionalContext
        })
      }
    },

    async dispose() {
      for (const id of sessions.keys()) later(id, (session) => send("SessionEnd", session))
      await unawaited
    },
  }
}

export default { id: "muse-memory", server }
