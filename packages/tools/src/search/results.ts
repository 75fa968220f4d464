// What a search gives.

export type { Match, MatchingFile, SearchResult } from "../read/results.ts";
