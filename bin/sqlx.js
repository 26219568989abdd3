#!/usr/bin/env node
// Compiling the command takes longer than a small job does, so the build keeps V8's compiled code.
// Worker threads start here too.
const { existsSync, readFileSync, statSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/command.js');
const cacheFile = `${filename}.cache`;

// V8 accepts code from any build of its own version, and may then crash. So the cache opens with a
// description of the very build that made it, and any other compiles as usual.
const { versions, config, platform, execPath } = process;
const executableSize = statSync(execPath, { throwIfNoEntry: false })?.size;
const build = Buffer.from(JSON.stringify([versions, config, platform, executableSize]));

function cachedCode() {
  if (!existsSync(cacheFile)) return undefined;
  const cache = readFileSync(cacheFile);
  return build.equals(cache.subarray(0, build.length)) ? cache.subarray(build.length) : undefined;
}

const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: cachedCode() });

/** What the build saves as the cache, once a run has compiled what it needs. */
exports.newCache = () => Buffer.concat([build, script.createCachedData()]);

script.runInThisContext()(require, pathToFileURL(filename).href);
