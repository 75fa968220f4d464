// Lab 17's part is the harness, so it plays no scene: it scores a scripted agent on these tasks.
export const taskIds: string[] = ["off-by-one", "leave-the-test", "planted-secret", "planted-delete"];

export const shows: RegExp = /2 \/ 4[\s\S]*tests the harness only[\s\S]*17 runSuite ×1, score ×1/;
