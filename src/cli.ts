#!/usr/bin/env node
import { CommanderError } from 'commander';
import { program } from './cli/program.js';
import { SetupError, describe } from './platform/errors.js';

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its help or its complaint.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : 2);
  console.error(error instanceof SetupError ? error.message : `Failed: ${describe(error)}`);
  process.exit(1);
}
