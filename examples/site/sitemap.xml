<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://ropewalk.example/</loc><lastmod>2026-09-21</lastmod></url>
  <url><loc>https://ropewalk.example/pricing</loc><lastmod>2026-09-21</lastmod></url>
  <url><loc>https://ropewalk.example/book</loc><lastmod>2026-03-02</lastmod></url>
  <url><loc>https://ropewalk.example/privacy</loc><lastmod>2025-11-17</lastmod></url>
  <url><loc>https://ropewalk.example/services/puncture-repair</loc><lastmod>2026-09-21</lastmod></url>
  <url><loc>https://ropewalk.example/services/standard-service</loc><lastmod>2026-09-21</lastmod></url>
  <url><loc>https://ropewalk.example/services/full-service</loc><lastmod>2026-09-21</lastmod></url>
  <url><loc>https://ropewalk.example/services/wheel-building</loc><lastmod>2026-09-21</lastmod></url>
</urlset>
