// Finds the host function for a machine instruction, when a wave first reaches it.
#pragma once

#include <spawn.h>
#include <sys/socket.h>

#include <sstream>
#include <unordered_map>
#include <vector>

#include "../common/files.h"
#include "../runtime/ledger.h"
#include "own_instructions.h"

namespace jceed_sim {

// It has one of the two functions. A generated one advances the program counter itself.
struct Instruction {
  unsigned bytes = 0;
  OwnInstruction own = nullptr;
  void (*generated)(void* const* buffers) = nullptr;
};

// translator.py, as a child process that ends when this one does.
class Translator {
 public:
  Translator() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw DeviceFault{unknown, strerror(errno)};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream : {STDIN_FILENO, STDOUT_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    const std::string folder = library_folder(), script = folder + "/../sources/emulator/translator.py";
    const char* command[] = {"python3", script.c_str(), folder.c_str(), nullptr};
    pid_t child;
    posix_spawnp(&child, command[0], &actions, nullptr, const_cast<char**>(command), environ);  // ask sees a failure
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    channel = fdopen(ends[0], "r");
  }

  std::string ask(const std::string& verb, uint64_t code) {
    const std::string request = verb + " " + std::to_string(code) + "\n";
    char line[4096];
    if (send(fileno(channel), request.data(), request.size(), MSG_NOSIGNAL) < 0 || !fgets(line, sizeof line, channel))
      throw DeviceFault{unknown, "python3 could not run the emulator's translator"};
    const std::string reply(line, strcspn(line, "\n"));
    if (reply[0] == '!') throw DeviceFault{launch_failed, reply.substr(1)};
    return reply;
  }

 private:
  FILE* channel;
};

// The code is the instruction's eight bytes, or its four and the next four.
inline Instruction translate(uint64_t code) {
  static Translator translator;
  static std::unordered_map<uint64_t, Instruction> known[2];  // of four bytes, and of eight
  if (const auto found = known[0].find(uint32_t(code)); found != known[0].end()) return found->second;
  if (const auto found = known[1].find(code); found != known[1].end()) return found->second;
  Instruction instruction;
  std::string name;
  std::istringstream(translator.ask("decode", code)) >> name >> instruction.bytes;
  if (own_instructions.count(name)) {
    instruction.own = own_instructions.at(name);
  } else {
    void* library = dlopen(translator.ask("compile", code).c_str(), RTLD_NOW);
    if (!library) throw DeviceFault{unknown, dlerror()};
    instruction.generated = reinterpret_cast<decltype(instruction.generated)>(dlsym(library, "execute"));
  }
  return (instruction.bytes == 4 ? known[0][uint32_t(code)] : known[1][code]) = instruction;
}

// The instructions of one module, by their offset in its image.
class InstructionCache {
 public:
  InstructionCache(const char* image, size_t bytes) : image(image), instructions(bytes / 4 - 1) {}

  // Of the instruction at which the wave stands. A wider read would stall behind the two stores that set the counter.
  uint32_t offset(const Wave& wave) const { return wave.scalars[Wave::pc] - reinterpret_cast<uintptr_t>(image); }

  // Runs the wave up to its next barrier or its end.
  void run(Wave& wave) {
    for (wave.state = Wave::State::running; wave.state == Wave::State::running;) {
      const uint32_t at = offset(wave);
      if (at / 4 >= instructions.size()) throw DeviceFault{illegal_address, "it left its module"};
      Instruction& instruction = instructions[at / 4];
      uint64_t code;
      memcpy(&code, image + at, sizeof code);
      if (!instruction.bytes) instruction = translate(code);
      if (instruction.generated) {
        instruction.generated(wave.buffers);
      } else {
        wave.set_scalar_pair(Wave::pc, reinterpret_cast<uintptr_t>(image + at + instruction.bytes));
        instruction.own(wave, code);
      }
    }
  }

 private:
  const char* image;
  std::vector<Instruction> instructions;
};

}  // namespace jceed_sim
