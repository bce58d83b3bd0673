"""Real Gemini CLI, OpenCode and Copilot CLI, isolated as base.py does it, beside Claude Code."""

import json

from real_hosts.base import RealHosts
from real_hosts.model import PORT

GEMINI, OPENCODE, COPILOT = "gemini", "opencode", "copilot"
_MODEL = f"http://127.0.0.1:{PORT}"
_CONVERSATION = {
    GEMINI: "gemini --model gemini-2.5-pro --prompt",
    OPENCODE: "opencode run --title test",
    COPILOT: "copilot --prompt",
}
_ALLOWING = {GEMINI: ["--yolo"], OPENCODE: [], COPILOT: ["--allow-all"]}
_SETTINGS = {
    GEMINI: {
        ".gemini/settings.json": {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
    },
    OPENCODE: {
        ".config/opencode/opencode.json": {
            "autoupdate": False,
            "share": "disabled",
            "model": "mock/m",
            "provider": {
                "mock": {
                    "npm": "@ai-sdk/openai-compatible",
                    "models": {"m": {"limit": {"context": 100_000, "output": 1000}}},
                    "options": {"baseURL": f"{_MODEL}/v1", "apiKey": "dummy"},
                }
            },
        }
    },
    COPILOT: {".copilot/settings.json": {"autoUpdate": False}},
}
_ENVIRONMENT = {
    GEMINI: {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": _MODEL,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    },
    OPENCODE: {
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "npm_config_offline": "true",  # or it waits for a package of types that we do not use
    },
    COPILOT: {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": f"{_MODEL}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "mock",
    },
}


class OtherHost(RealHosts):
    pinned = ""

    def setUp(self):
        super().setUp()
        self.add_program(self.host, self.pinned)
        self.env.update(_ENVIRONMENT[self.host])
        for name, settings in _SETTINGS[self.host].items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(json.dumps(settings))

    def configure_host(self, **settings):
        (name,) = _SETTINGS[self.host]
        (self.home / name).write_text(json.dumps({**_SETTINGS[self.host][name], **settings}))

    def ask(self, prompt, *turns, args=(), cwd=None, allowing=True):
        """As `talk`, in this host."""
        if not (turns and "text" in turns[-1]):
            turns = (*turns, {"text": "Done."})
        command = [*_CONVERSATION[self.host].split(), prompt, *args]
        command += _ALLOWING[self.host] if allowing else []
        env = {"PATH": f"{self.bin}:/usr/bin:/bin"}
        run = self.isolated(*command, turns=turns, env=env, cwd=cwd)
        self.assertEqual(run.unplayed, [], run.out + run.err)
        self.assertEqual(self.errors_logged(), "")
        return run
