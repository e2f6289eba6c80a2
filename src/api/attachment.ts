/** The headers of a private file, which a browser is to save and neither show nor cache. */
export function attachment(name: string): Record<string, string> {
  return {
    'Content-Disposition': `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"`,
    'Cache-Control': 'no-store',
  };
}
