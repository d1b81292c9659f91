//! A radix trie of literal prefixes, laid out flat.

use std::collections::VecDeque;
use std::ops::Range;

#[derive(Debug)]
struct Node {
    /// The bytes that lead here from the parent, after the first.
    label: Range<u32>,
    children: Range<u32>,
    values: Range<u32>,
}

/// Finds the values of every key that is a prefix of a path.
#[derive(Debug)]
pub struct Trie<T> {
    /// The root first; siblings side by side.
    nodes: Vec<Node>,
    /// The first byte that leads to each node.
    first_bytes: Vec<u8>,
    labels: Vec<u8>,
    values: Vec<T>,
}

impl<T> Trie<T> {
    /// The values of one key keep their order.
    pub fn new(mut pairs: Vec<(&[u8], T)>) -> Self {
        pairs.sort_by_key(|&(key, _)| key);
        let (keys, values): (Vec<_>, _) = pairs.into_iter().unzip();
        let mut trie = Self { nodes: Vec::new(), first_bytes: vec![0], labels: Vec::new(), values };
        // Each task is a run of keys that agree up to a depth. Breadth first keeps siblings together.
        let mut tasks = VecDeque::from([(0..keys.len(), 0)]);
        while let Some((run, depth)) = tasks.pop_front() {
            let group = &keys[run.clone()];
            let [first, last] =
                [group.first(), group.last()].map(|key| key.map_or(&[][..], |key| &key[depth..]));
            let shared = first.iter().zip(last).take_while(|(a, b)| a == b).count();
            let (label, children) = (trie.labels.len(), trie.first_bytes.len());
            trie.labels.extend_from_slice(&first[..shared]);
            let depth = depth + shared;
            let ended = group.partition_point(|key| key.len() == depth);
            let mut start = run.start + ended;
            for branch in group[ended..].chunk_by(|a, b| a[depth] == b[depth]) {
                trie.first_bytes.push(branch[0][depth]);
                tasks.push_back((start..start + branch.len(), depth + 1));
                start += branch.len();
            }
            trie.nodes.push(Node {
                label: label as u32..trie.labels.len() as u32,
                children: children as u32..trie.first_bytes.len() as u32,
                values: run.start as u32..(run.start + ended) as u32,
            });
        }
        trie
    }

    /// Calls `visit` with the values of each key that `path` starts with, shortest key first.
    #[inline]
    pub fn walk(&self, mut path: &[u8], mut visit: impl FnMut(&[T])) -> Option<()> {
        let mut node = &self.nodes[0];
        loop {
            if !node.label.is_empty() {
                path = path.strip_prefix(slice(&self.labels, &node.label))?;
            }
            visit(slice(&self.values, &node.values));
            let (next, rest) = path.split_first()?;
            let child = slice(&self.first_bytes, &node.children).iter().position(|byte| byte == next)?;
            (node, path) = (&self.nodes[node.children.start as usize + child], rest);
        }
    }
}

#[inline]
fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
