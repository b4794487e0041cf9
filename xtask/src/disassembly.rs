//! Machine code for x86-64 as `objdump` shows it, and the loops in it.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) instructions: Vec<Instruction>,
}

pub(crate) struct Instruction {
    address: u64,
    /// The mnemonic and the operands.
    pub(crate) text: String,
    /// The symbol that the linker will fill in, such as the target of a call.
    pub(crate) symbol: Option<String>,
}

/// The functions of an object file or a static library.
pub(crate) fn read(sh: &Shell, file: &Path) -> Result<Vec<Function>> {
    let options = ["--disassemble", "--reloc", "--demangle", "--no-show-raw-insn", "-Mintel"];
    Ok(parse(&cmd!(sh, "objdump {options...} {file}").env("LC_ALL", "C").ignore_stderr().read()?))
}

fn parse(listing: &str) -> Vec<Function> {
    let mut functions = Vec::new();
    for line in listing.lines() {
        if let Some((_, name)) = line.strip_suffix(">:").and_then(|line| line.split_once(" <")) {
            functions.push(Function { name: name.into(), instructions: Vec::new() });
        } else if let Some(Function { instructions, .. }) = functions.last_mut()
            && let Some((address, text)) = line.trim().split_once(':')
            && let Ok(address) = u64::from_str_radix(address, 16)
        {
            let text = text.trim();
            if let Some(relocation) = text.strip_prefix("R_X86_64_") {
                if let Some(instruction) = instructions.last_mut() {
                    instruction.symbol = relocation.split_once('\t').map(|(_, name)| name.into());
                }
            } else {
                instructions.push(Instruction { address, text: text.into(), symbol: None });
            }
        }
    }
    functions
}

impl Instruction {
    pub(crate) fn mnemonic(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// Whether the next instruction can follow. A panic does not come back.
    fn goes_on(&self) -> bool {
        let panics =
            |name: &String| ["core::panicking::", "_fail"].iter().any(|p| name.contains(p));
        match self.mnemonic() {
            "jmp" | "ret" | "ud2" | "int3" => false,
            "call" => !self.symbol.as_ref().is_some_and(panics),
            _ => true,
        }
    }

    /// Where a direct jump within the function goes.
    fn target(&self) -> Option<u64> {
        let is_local_jump = self.mnemonic().starts_with('j') && self.symbol.is_none();
        let operand = self.text.split_whitespace().nth(1).filter(|_| is_local_jump)?;
        u64::from_str_radix(operand, 16).ok()
    }
}

impl Function {
    /// Each set of instructions that can all reach one another. Nested loops count as one.
    pub(crate) fn loops(&self) -> Vec<Vec<&Instruction>> {
        let count = self.instructions.len();
        let (mut forward, mut backward) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut heads = Vec::new();
        for (from, instruction) in self.instructions.iter().enumerate() {
            let find = |address| self.instructions.iter().position(|i| i.address == address);
            let jump = instruction.target().and_then(find);
            heads.extend(jump.filter(|&to| to <= from));
            let next = (instruction.goes_on() && from + 1 < count).then_some(from + 1);
            for to in jump.into_iter().chain(next) {
                forward[from].push(to);
                backward[to].push(from);
            }
        }

        let mut loops: Vec<Vec<usize>> = Vec::new();
        for head in heads {
            let (after, before) = (reachable(&forward, head), reachable(&backward, head));
            let body: Vec<usize> = (0..count).filter(|&i| after[i] && before[i]).collect();
            if !body.is_empty() && !loops.contains(&body) {
                loops.push(body);
            }
        }
        loops.iter().map(|body| body.iter().map(|&i| &self.instructions[i]).collect()).collect()
    }
}

/// Which nodes are one or more steps from `start`.
fn reachable(edges: &[Vec<usize>], start: usize) -> Vec<bool> {
    let (mut seen, mut open) = (vec![false; edges.len()], edges[start].clone());
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            open.extend(&edges[node]);
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_has_its_distant_blocks_but_not_its_exits_or_panics() {
        let listing = "0000000000000000 <f>:
           0:\tpush   rbx
           1:\tdec    rcx
           2:\tjb     6 <f+0x6>
           3:\tje     7 <f+0x7>
           4:\tjne    1 <f+0x1>
           5:\tret
           6:\tcall   QWORD PTR [rip+0x0]
        \t\t\t6: R_X86_64_GOTPCREL\tcore::panicking::panic-0x4
           7:\tcall   r15
           8:\tjmp    1 <f+0x1>
           9:\tjmp    5 <f+0x5>";
        let functions = parse(listing);
        let loops = functions[0].loops();
        assert_eq!(loops.len(), 1);
        assert!(loops[0].iter().map(|instruction| instruction.address).eq([1, 2, 3, 4, 7, 8]));
    }
}
