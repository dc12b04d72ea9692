"""A loopback server with the parts of the Hub's API that huggingface_hub uses to upload by LFS, and to download."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN, USER = "hf_test", "someone"


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.private, self.blobs = {}, {}, {}
        # The files of each branch but main, by repository and branch.
        self.branches = {}
        self.cut_uploads = False

    def files(self, name, revision):
        if revision in (None, "main") or re.fullmatch("[0-9a-f]{40}", revision):
            return self.repos.get(name)
        return self.branches.get((name, revision))


def commit_of(files):
    return hashlib.sha1(b"".join(files.values())).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def has_token(self):
        return self.headers.get("Authorization") == f"Bearer {TOKEN}"

    def do_POST(self):
        hub, path = self.server, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not self.has_token():
            self.reply(401, {"error": "Invalid credentials"})
        elif path == "/api/validate-yaml":
            self.reply(200, {})
        elif path == "/api/repos/create":
            self.create(json.loads(body))
        elif "/preupload/" in path:
            modes = {
                file["path"]: file["path"].endswith((".safetensors", ".parquet")) for file in json.loads(body)["files"]
            }
            files = [
                {"path": name, "uploadMode": "lfs" if lfs else "regular", "shouldIgnore": False}
                for name, lfs in modes.items()
            ]
            self.reply(200, {"files": files})
        elif path.endswith("/objects/batch"):
            wanted = json.loads(body)["objects"]
            objects = [{**blob, "actions": {"upload": {"href": f"{hub.url}/{blob['oid']}"}}} for blob in wanted]
            self.reply(200, {"transfer": "basic", "objects": objects})
        else:
            name, action, branch = re.fullmatch(r"/api/(?:models/)?(.+)/(commit|branch)/(.+)", unquote(path)).groups()
            if action == "branch":
                hub.branches.setdefault((name, branch), dict(hub.repos[name]))
                self.reply(200, {})
            else:
                self.commit(name, hub.files(name, branch), map(json.loads, body.splitlines()))

    def create(self, request):
        hub = self.server
        name = f"{'datasets/' * (request.get('type') == 'dataset')}{request['organization'] or USER}/{request['name']}"
        if request["organization"] not in (None, USER):
            self.reply(403, {"error": "You don't have the rights to create a model under this namespace"})
            return
        status = 409 if name in hub.repos else 200
        hub.repos.setdefault(name, {})
        hub.private.setdefault(name, request.get("private") or request.get("visibility") == "private")
        self.reply(status, {"url": f"{hub.url}/{name}"})

    def commit(self, name, files, lines):
        for line in lines:
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "lfsFile":
                files[line["value"]["path"]] = self.server.blobs[line["value"]["oid"]]
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]
        self.reply(
            200, {"commitUrl": f"{self.server.url}/{name}/commit/{commit_of(files)}", "commitOid": commit_of(files)}
        )

    def do_PUT(self):
        size = int(self.headers["Content-Length"])
        if self.server.cut_uploads:
            self.rfile.read(size // 2)
            return
        blob = self.rfile.read(size)
        self.server.blobs[hashlib.sha256(blob).hexdigest()] = blob
        self.reply(200)

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        repo = r"/(?:api/)?(?:models/)?((?:datasets/)?[^/]+/[^/]+)"
        match = re.fullmatch(repo + r"(?:/(resolve|tree|revision)/([^/]+)/?(.*))?", path)
        files = self.server.files(match[1], match[3]) if match and self.has_token() else None
        if files is None:
            self.reply(404, X_Error_Code="RepoNotFound")
        elif match[2] in (None, "revision"):
            info = {"id": match[1], "sha": commit_of(files), "private": self.server.private.get(match[1], False)}
            self.reply(200, info | {"siblings": [{"rfilename": name} for name in files]})
        elif match[2] == "tree" and not match[4]:
            self.reply(
                200, [{"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in files.items()]
            )
        elif match[4] in files:
            content = files[match[4]]
            self.reply(200, content, ETag=f'"{hashlib.sha1(content).hexdigest()}"', X_Repo_Commit=commit_of(files))
        else:
            self.reply(404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit_of(files))

    do_HEAD = do_GET
