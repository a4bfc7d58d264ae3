declare module 'gltf-validator' {
  /** Severity 0 is an error. */
  type Message = { code: string; pointer?: string; severity: number };
  export function validateBytes(data: Uint8Array): Promise<{ issues: { messages: Message[] } }>;
}
