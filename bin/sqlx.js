#!/usr/bin/env node
// Compiling the command takes longer than a small job does, so the build keeps V8's compiled code.
// Another version of V8 ignores it, and compiles as usual. Worker threads start here too.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/command.js');
const cache = `${filename}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;

exports.script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
exports.script.runInThisContext()(require, pathToFileURL(filename).href);
