// Streams files through the host's ports. Among ranks, every rank makes each call, and but for
// port_files_prepare gets the same result. Only the first opens the files.
#pragma once

#include "data/reader.h"
#include "data/writer.h"
#include "host/port_terms.h"
#include "simulation.h"

typedef struct FeedFile {
  const PortTerm *given;
  int number;
  DataReader *reader;
  uint64_t earlier, skipped; // the words that a checkpoint's run took, and how many of them are now behind
} FeedFile;

typedef struct DrainFile {
  const PortTerm *given;
  int number;
  DataWriter writer;
  const char *part; // the file that has its words up to the last checkpoint; NULL for a pipe
} DrainFile;

// Set the first four members, and zero the rest.
typedef struct PortFiles {
  Arena *arena;
  Diagnostics *diagnostics;
  const Image *image;
  const Ranks *ranks;

  const atomic_bool *interrupt; // or NULL
  PortTerms ports;
  VEC(FeedFile) feeds;
  VEC(DrainFile) drains;
  Text parcel;
  bool has_failed; // a file could not be read or written
} PortFiles;

// Reads the terms and opens the files. Returns an exit status.
int port_files_prepare(PortFiles *files, const Terms *terms);
// Opens the ports, on a machine that is at power-on or has just been restored.
bool port_files_attach(PortFiles *files, Simulation *simulation, const atomic_bool *interrupt);
// For RunOptions.tend. False after an error, or an interrupt that came while a feed waited.
bool port_files_tend(PortFiles *files, Simulation *simulation);
// Before a checkpoint, from which a resumed drain gets only the rest: keeps what each drain has so far in
// FILE.partN, in case the process is killed. N is the words that came before this run. If it is false, the
// machine must not be saved.
bool port_files_keep_parts(PortFiles *files);
// When the run has stopped: the drains' files appear, unless an error stopped it.
bool port_files_commit(PortFiles *files, const Simulation *simulation);
void port_files_close(PortFiles *files);
