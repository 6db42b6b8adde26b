declare module '*?gzipped-worker' {
  const base64: string;
  export default base64;
}
