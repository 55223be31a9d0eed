import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { RelayError } from '../../system/errors';
import { cleanText, keepHead } from '../../system/text';
import type { Availability, Job, Setup, Target } from '../agent';
import { ask, locate, whyNotRunnable, type Command } from '../programs';
import { terminalTarget } from '../terminal-target';
import { isUnedited } from './create';
import type { Manifest } from './manifest';

export function pluginTarget(id: string, manifest: Manifest): Target {
  const target = manifest.interactive ? interactiveTarget(id, manifest) : scriptTarget(manifest);
  return {
    ...target,
    async check(setup) {
      const found = await target.check(setup);
      return found.available && manifest.check ? runCheck(manifest, manifest.check, setup) : found;
    },
    version: () => Promise.resolve(manifest.version),
  };
}

function interactiveTarget(id: string, manifest: Manifest): Target {
  return terminalTarget({
    id,
    label: manifest.name,
    command: inFolder(manifest, manifest.command),
    proof: 'none',
    args: (job) => argsFor(manifest, job),
  });
}

function scriptTarget(manifest: Manifest): Target {
  const { name, command } = manifest;
  return {
    proof: 'exit',
    interactive: false,
    isPlaceholder: () => isUnedited(inFolder(manifest, command)),
    async check(setup) {
      return (await find(manifest, command, setup)) ? { available: true } : cannotRun(manifest, command);
    },
    async start(job) {
      const found = await find(manifest, command, job);
      if (!found) throw new RelayError('missing-agent', cannotRun(manifest, command).reason);
      const { runScript } = await import('./script');
      job.takeHold?.();
      return runScript(name, { file: found.file, args: [...found.args, ...argsFor(manifest, job)] }, job);
    },
  };
}

async function runCheck(manifest: Manifest, check: string, setup: Setup): Promise<Availability> {
  const command = await find(manifest, check, setup);
  if (!command) return cannotRun(manifest, check);
  const { ok, output } = await ask(setup.host, command, manifest.folder);
  if (ok) return { available: true };
  const lastLine = keepHead(cleanText(output).trim().split('\n').at(-1) ?? '', 200);
  return { available: false, reason: `The check of ${manifest.name} failed${lastLine ? `: ${lastLine}` : '.'}` };
}

/** In one pass, so that a placeholder inside a path or the prompt is left alone. */
function argsFor({ args }: Manifest, { prompt, brief, project }: Job): string[] {
  const values: Partial<Record<string, string>> = {
    '{prompt}': prompt,
    '{file}': brief.files[0],
    '{folder}': brief.folder,
    '{project}': project.dir,
  };
  return args.map((arg) => arg.replace(/\{\w+\}/g, (placeholder) => values[placeholder] ?? placeholder));
}

function find(manifest: Manifest, command: string, setup: Setup): Promise<Command | undefined> {
  return locate(inFolder(manifest, command), setup);
}

/** A bare name that the plugin's folder does not hold is looked for on the PATH. */
function inFolder({ folder }: Manifest, command: string): string {
  const file = resolve(folder, command);
  return existsSync(file) || /^[^~].*[/\\]/.test(command) ? file : command;
}

function cannotRun(manifest: Manifest, command: string): { available: false; reason: string } {
  return { available: false, reason: whyNotRunnable(inFolder(manifest, command)) };
}
