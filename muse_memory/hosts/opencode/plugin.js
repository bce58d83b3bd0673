// muse-memory for OpenCode 1 and 2. `muse-memory install` writes this file, and `uninstall` removes it.
// It only carries events and tool calls to Python, and the answers back.
import { execFile, spawn } from "node:child_process"
import { createInterface } from "node:readline"

const SETUP = {}

const environment = (version) => ({ ...process.env, MUSE_MEMORY_OPENCODE: version })

// The hooks of one directory's sessions. `host.describe` gives a session's parent, agent and source.
function hooksOf(host) {
  const sessions = new Map()
  const asked = new Map() // the id of the call behind each request for permission
  const rejected = new Set()

  // Whatever goes wrong, the answer is empty, and the session goes on.
  async function send(event, { who }, fields) {
    const { command: [program, ...args], timeout } = SETUP.hooks[event]
    const options = { timeout, windowsHide: true, env: environment(host.version) }
    const answer = await new Promise((resolve, reject) => {
      const done = (error, output) => (error ? reject(error) : resolve(output))
      const { stdin } = execFile(program, args, options, done)
      stdin.on("error", reject).end(JSON.stringify({ cwd: host.directory, ...who, ...fields }))
    }).then(JSON.parse).catch(() => ({}))
    if (answer.systemMessage) host.show(answer.systemMessage, who.session_id).catch(() => {})
    return { request: answer.reason, ...answer.hookSpecificOutput }
  }

  async function start(id, agent) {
    const { parentID, source } = await host.describe(id)
    const parent = parentID && (await sessionOf(parentID))
    const who = parent ? { ...parent.who, agent_id: id, agent_type: agent } : { session_id: id }
    const told = await send(parent ? "SubagentStart" : "SessionStart", { who }, { source })
    return { who, isMain: !parent, digest: told.additionalContext }
  }

  function sessionOf(id, agent) {
    if (!sessions.has(id)) sessions.set(id, start(id, agent))
    return sessions.get(id)
  }

  const aboutCall = async (event, id, call) => send(event, await sessionOf(id), call)

  return {
    sessions,
    send,
    sessionOf,

    async guard(id, call) {
      if (!new RegExp(SETUP.guarded).test(call.tool_name)) return
      const answer = await aboutCall("PreToolUse", id, call)
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason)
    },

    async approves(id, call) {
      return (await aboutCall("PermissionRequest", id, call)).decision?.behavior === "allow"
    },

    async contextAfter(id, call) {
      return (await aboutCall("PostToolUse", id, call)).additionalContext
    },

    notePermission(type, { id, requestID, reply }, callID) {
      if (type === "permission.asked") asked.set(id, callID)
      if (type !== "permission.replied") return
      if (reply === "reject") rejected.add(asked.get(requestID))
      asked.delete(requestID)
    },

    // Only then is a call's error the user's refusal. A tool could word its own like one.
    wasRejected: (callID) => rejected.delete(callID),

    // The call has no result to which a request could be added, so the system prompt carries it.
    async refused(session, call, refusal) {
      session.request ||= (await send("PostToolUseFailure", session, { ...call, refusal })).additionalContext
    },

    async afterCompaction(session) {
      session.digest = (await send("SessionStart", session, { source: "compact" })).additionalContext
    },

    async endAll() {
      const all = await Promise.all(sessions.values())
      for (const session of all) if (session.isMain) await send("SessionEnd", session)
    },
  }
}

// Our MCP server, whose tools the plugin offers as its own. As OpenCode's they would miss the first
// prompt in version 2, and in version 1 no plugin could approve a call before the user is asked.
async function connect(directory, version) {
  const [program, ...args] = SETUP.server
  const stdio = ["pipe", "pipe", "ignore"]
  const options = { cwd: directory, stdio, windowsHide: true, env: environment(version) }
  const waiting = new Map()
  let child, lastId = 0

  function request(method, params) {
    const id = ++lastId
    return new Promise((resolve, reject) => {
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)))
      setTimeout(reject, SETUP.callTimeout, new Error("muse-memory gave no answer")).unref()
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`)
    }).finally(() => waiting.delete(id))
  }

  function start() {
    const started = (child = spawn(program, args, options))
    const ended = () => {
      if (child !== started) return
      child = undefined // the next call starts another
      for (const settle of waiting.values()) settle({ error: { message: "muse-memory's server ended" } })
    }
    started.on("error", ended).on("close", ended).stdin.on("error", ended)
    createInterface({ input: started.stdout }).on("line", (line) => {
      try {
        const reply = JSON.parse(line)
        waiting.get(reply.id)?.(reply)
      } catch {} // a wrapper around python3 may print too
    })
    return request("initialize", { capabilities: {}, clientInfo: { name: "opencode", version } })
  }

  async function call(name, given) {
    if (!child) await start()
    const { content: [{ text }], isError } = await request("tools/call", { name, arguments: given })
    if (isError) throw new Error(text)
    return text
  }

  const close = () => child?.stdin.end()
  try {
    const { instructions } = await start()
    const { tools } = await request("tools/list", {})
    const ours = (tool) => ({ ...tool, id: SETUP.prefix + tool.name, run: (given) => call(tool.name, given) })
    return { instructions, tools: tools.map(ours), close }
  } catch {
    return { tools: [], close }
  }
}

const callOf = (tool_name, tool_use_id, tool_input) => ({ tool_name, tool_use_id, tool_input })
const paragraphs = (...texts) => texts.filter(Boolean).join("\n\n")

// `opencode run` puts quotes around each argument that has a space.
function unquoted(prompt) {
  const spaced = process.argv.filter((argument) => argument.includes(" "))
  return spaced.reduce((text, each) => text.replace(`"${each.replaceAll('"', '\\"')}"`, () => each), prompt)
}

// OpenCode runs every tool unasked, unless a rule says otherwise. The last rule that matches wins.
// A user's rule for all tools, such as "*": "allow", can deny ours but settles nothing else.
const isForAllTools = (name) => /^\*+(_\*+)?$/.test(name)
const ruleName = (tool) => `${tool}*` // so that it is never taken for the user's rule, nor merged with it

function matches(wildcard, text) {
  const escaped = wildcard.replace(/[.+^${}()|[\]\\]/g, "\\$&")
  return new RegExp(`^${escaped.replaceAll("*", ".*").replaceAll("?", ".")}$`).test(text)
}

// Version 1's `permission`, with our rules after the user's last for all tools, if that is no denial.
// Without such a one they come first, but only at the top level: an agent's rules follow those.
function withOurRules(permission, isTopLevel) {
  const rules = Object.entries(typeof permission === "string" ? { "*": permission } : (permission ?? {}))
  const isOpen = (action) => ["allow", "ask"].includes(action?.["*"] ?? action)
  const place = 1 + rules.findLastIndex(([name, action]) => isForAllTools(name) && isOpen(action))
  if (!place && !isTopLevel) return permission
  const writes = SETUP.writers.map((tool) => [ruleName(tool), "ask"])
  rules.splice(place, 0, ...writes, [ruleName(`${SETUP.prefix}memory_`), { approved: "allow" }])
  return Object.fromEntries(rules)
}

// OpenCode 1
async function server({ client, directory }) {
  const memory = await connect(directory, "1")
  const created = new Set()
  const commands = new Map() // by session: the one whose filled-in template is its next message
  const hooks = hooksOf({
    directory,
    version: "1",
    show: (message) => client.tui.showToast({ body: { message, variant: "info" } }),
    async describe(id) {
      const found = await client.session.get({ path: { id } }).catch(() => ({}))
      return { parentID: found.data?.parentID, source: created.has(id) ? "startup" : "resume" }
    },
  })
  let unawaited = Promise.resolve() // OpenCode does not wait for its events, so we do

  // For an event of a main session that we know of.
  function later(id, step) {
    const known = hooks.sessions.get(id)
    unawaited = unawaited
      .then(() => known)
      .then((session) => session?.isMain && step(session))
      .catch(() => {})
  }

  const asTool = ({ id, description, inputSchema, run }) => ({
    description,
    args: inputSchema.properties,
    async execute(given, { sessionID, callID, ask }) {
      const isApproved = await hooks.approves(sessionID, callOf(id, callID, given))
      await ask({ permission: id, patterns: [isApproved ? "approved" : "*"], always: ["*"], metadata: {} })
      return run(given)
    },
  })

  return {
    tool: Object.fromEntries(memory.tools.map((tool) => [tool.id, asTool(tool)])),

    // From `args` alone it would take every argument to be required.
    async "tool.definition"({ toolID }, definition) {
      const tool = memory.tools.find(({ id }) => id === toolID)
      if (tool) definition.jsonSchema = tool.inputSchema
    },

    async config(config) {
      config.command = { ...SETUP.commands, ...config.command }
      config.permission = withOurRules(config.permission, true)
      for (const agent of Object.values(config.agent ?? {})) {
        if (agent?.permission) agent.permission = withOurRules(agent.permission, false)
      }
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), SETUP.skills] }
    },

    async "command.execute.before"({ sessionID, command, arguments: given }) {
      commands.set(sessionID, { name: command, arguments: unquoted(given) })
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const command = commands.get(sessionID)
      commands.delete(sessionID)
      await unawaited
      const session = await hooks.sessionOf(sessionID, message.agent)
      // A synthetic part is OpenCode's, such as the text of an attached file.
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!session.isMain || !typed.length) return
      const prompt = unquoted(typed.map((part) => part.text).join("\n"))
      const { additionalContext: text } = await hooks.send("UserPromptSubmit", session, { prompt, command })
      const id = `${parts.at(-1).id}m` // parts are sorted by id
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      await unawaited
      const session = await hooks.sessions.get(sessionID)
      // Some models take only one system message.
      if (session) system.push(paragraphs(system.pop(), memory.instructions, session.digest, session.request))
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      await hooks.guard(sessionID, callOf(tool, callID, args))
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const text = await hooks.contextAfter(sessionID, {
        ...callOf(tool, callID, args),
        tool_response: result?.output ?? result?.content,
        exit_code: result?.metadata?.exit,
      })
      if (text && typeof result?.output === "string") result.output += `\n\n${text}`
      else if (text) result?.content?.push({ type: "text", text })
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      const session = await hooks.sessions.get(sessionID)
      if (session) session.reply = text
    },

    async event({ event: { type, properties } }) {
      const id = properties?.sessionID
      if (type === "session.created") created.add(id)
      if (type.startsWith("permission.")) hooks.notePermission(type, properties, properties.tool?.callID)
      const { tool, callID, state } = properties?.part ?? {}
      if (state?.status === "error" && hooks.wasRejected(callID)) {
        const reason = /^The user rejected [^:]* feedback: (.*)/s.exec(state.error)?.[1] ?? ""
        later(id, (session) => hooks.refused(session, callOf(tool, callID, state.input), reason))
      }
      if (type === "session.idle") {
        later(id, (session) => {
          const last_assistant_message = session.reply ?? ""
          session.reply = session.request = ""
          return hooks.send("Stop", session, { last_assistant_message })
        })
      }
      if (type === "session.compacted") {
        later(id, (session) => {
          session.reply = "" // the summary, which may hold what was private
          return hooks.afterCompaction(session)
        })
      }
    },

    async dispose() {
      await unawaited
      await hooks.endAll()
      memory.close()
    },
  }
}

// OpenCode 2
async function setup(ctx) {
  const { directory } = ctx.location
  const memory = await connect(directory, "2")
  const notices = new Map() // by session, until its turn ends
  const describe = (sessionID) => ctx.session.get({ sessionID }).catch(() => ({}))
  const hooks = hooksOf({
    directory,
    version: "2",
    show: async (notice, id) => notices.set(id, [...(notices.get(id) ?? []), notice]),
    async describe(id) {
      const { parentID, tokens } = await describe(id)
      return { parentID, source: tokens?.output ? "resume" : "startup" }
    },
  })

  const calls = new Map() // by id, until they end
  const closing = new AbortController()
  let refusing = Promise.resolve() // OpenCode does not wait for its events, so we do

  async function followRefusals() {
    for await (const { type, data } of ctx.event.subscribe({ signal: closing.signal })) {
      if (type.startsWith("permission.")) hooks.notePermission(type, data, data.source?.id)
      if (type !== "session.tool.failed") continue
      const call = calls.get(data.id)
      calls.delete(data.id)
      if (!hooks.wasRejected(data.id) || !call) continue
      const reason = data.error.type === "permission.rejected" ? data.error.message : ""
      refusing = hooks.sessionOf(data.sessionID).then((session) => hooks.refused(session, call, reason))
      await refusing
    }
  }
  followRefusals().catch(() => {})

  // A plugin cannot raise a toast. Sent during a turn, a message would make the model answer it.
  async function showOnceIdle(sessionID) {
    const text = notices.get(sessionID)?.join("\n")
    if (!notices.delete(sessionID)) return
    await ctx.session.wait({ sessionID })
    await ctx.session.synthetic({ sessionID, text, description: text, resume: false })
  }

  // What to make of a call that no rule denies, or nothing where the rules already say it.
  async function effectOf(call, sessionID, agentID) {
    const tool = call.tool_name
    const owners = [(await ctx.agent.get({ agentID })).data, await describe(sessionID)]
    const rule = owners
      .flatMap(({ permissions }) => permissions ?? [])
      .findLast(({ action, resource }) => matches(action, tool) && matches(resource, "*"))
    const isApproved = await hooks.approves(sessionID, call)
    if (rule && !isForAllTools(rule.action) && rule.action !== ruleName(tool)) return
    if (isApproved) return "allow"
    if (rule?.effect === "allow" && SETUP.writers.includes(tool)) return "ask"
  }

  await ctx.tool.transform((tools) => {
    for (const { id: name, description, inputSchema, run } of memory.tools) {
      async function execute(given, { sessionID, agent, messageID, id }) {
        const effect = await effectOf(callOf(name, id, given), sessionID, agent)
        const source = { type: "tool", messageID, id }
        const rest = effect ? { metadata: { effect } } : { save: ["*"] } // or "always" would not hold
        await ctx.permission.assert({ sessionID, agent, source, action: name, resources: ["*"], ...rest })
        return { content: await run(given) }
      }
      tools.add({ name, description, input: inputSchema, options: { codemode: false }, execute })
    }
  })

  // Not called for what a rule denies.
  await ctx.permission.hook("evaluate", async (event) => {
    if (event.action.startsWith(SETUP.prefix)) event.effect = event.metadata?.effect ?? event.effect
  })

  // With these, the user can answer "always". Their own agents are added later, and have none.
  await ctx.agent.transform((agents) => {
    const rules = SETUP.writers.map((tool) => ({ action: ruleName(tool), resource: "*", effect: "ask" }))
    for (const { id } of agents.list()) {
      agents.update(id, ({ permissions }) => permissions.splice(1, 0, ...rules))
    }
  })

  await ctx.command.transform((commands) => {
    for (const [name, { description, template }] of Object.entries(SETUP.commands)) {
      async function execute({ sessionID, prompt, delivery }) {
        const text = template.replaceAll("$ARGUMENTS", () => prompt.text)
        await ctx.session.prompt({ ...prompt, sessionID, text, delivery })
      }
      commands.add({ name, description, execute })
    }
  })
  await ctx.skill.transform((skills) => skills.add(SETUP.skill))

  await ctx.session.hook("prompt", async (event) => {
    await refusing
    const session = await hooks.sessionOf(event.sessionID, (await describe(event.sessionID)).agent)
    if (!session.isMain) return
    const told = await hooks.send("UserPromptSubmit", session, { prompt: event.prompt.text })
    // Added to the prompt itself, it would be shown as the user's words.
    if (told.additionalContext) event.metadata = { ...event.metadata, museMemory: told.additionalContext }
  })

  await ctx.session.hook("compaction", async ({ sessionID, agent }) => {
    const session = await hooks.sessionOf(sessionID, agent)
    session.isCompacted = session.isMain
  })

  await ctx.session.hook("context", async ({ sessionID, agent, system, messages }) => {
    await refusing
    const session = await hooks.sessionOf(sessionID, agent)
    if (session.isCompacted) await hooks.afterCompaction(session)
    session.isCompacted = false
    const text = paragraphs(memory.instructions, session.digest, session.request)
    if (text) system.push({ type: "text", text })
    for (const { metadata, content } of messages) {
      if (metadata?.museMemory) content.push({ type: "text", text: `\n\n${metadata.museMemory}` })
    }
  })

  await ctx.tool.hook("execute.before", ({ tool, sessionID, id, input }) => {
    calls.set(id, callOf(tool, id, input))
    return hooks.guard(sessionID, calls.get(id))
  })

  await ctx.tool.hook("execute.after", async (event) => {
    const { tool, sessionID, id, input, result } = event
    if (!result) return
    calls.delete(id)
    const text = await hooks.contextAfter(sessionID, {
      ...callOf(tool, id, input),
      tool_response: result.output?.output ?? result.content,
      exit_code: result.metadata?.exit,
    })
    const { content = JSON.stringify(result.output) ?? "" } = result
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content
    if (text) event.result = { ...result, content: [...parts, { type: "text", text }] }
  })

  await ctx.session.hook("experimental.idle", async ({ sessionID }) => {
    const session = await hooks.sessions.get(sessionID)
    if (!session?.isMain) return
    session.request = ""
    const last = (await ctx.session.context({ sessionID })).findLast(({ type }) => type === "assistant")
    const last_assistant_message = last?.content.findLast(({ type }) => type === "text")?.text
    const { request } = await hooks.send("Stop", session, { last_assistant_message })
    if (request) await ctx.session.synthetic({ sessionID, text: request })
    else showOnceIdle(sessionID).catch(() => {})
  })

  return async () => {
    closing.abort()
    await refusing
    await hooks.endAll()
    memory.close()
  }
}

export default { id: "muse-memory", server, setup }
