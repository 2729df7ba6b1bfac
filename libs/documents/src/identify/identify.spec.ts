import { identifyDocument } from '..';

const identify = (content: string, name?: string, mediaType?: string) =>
  identifyDocument({ bytes: Buffer.from(content, 'latin1'), name, mediaType });

describe('identifyDocument', () => {
  it.each([
    ['a,b', 'A.CSV', 'application/vnd.ms-excel', 'csv'],
    ['a,b', 'download', 'text/csv; charset=utf-8', 'csv'],
    ['{"a": 1}', undefined, 'application/octet-stream', 'json'],
    [
      '<?xml version="1.0"?><!DOCTYPE topic PUBLIC "-//OASIS//DTD DITA Topic//EN" "t.dtd"><topic/>',
      'a.xml',
      undefined,
      'dita',
    ],
    ['<p align="center">Hello</p>', 'README.md', 'text/plain', 'markdown'],
    ['let me know = soon', 'note.txt', undefined, 'text'],
    ['New-Hire - Ana Ruiz', 'note.txt', undefined, 'text'],
    ['Start-Date "3 May"', 'note.txt', undefined, 'text'],
    ['Write-Off $500', 'note.txt', undefined, 'text'],
    ['import duties\nare due in May', 'note.txt', undefined, 'text'],
    ['import figures from "Ana Ruiz"', 'note.txt', undefined, 'text'],
    ['export default rates rose', 'note.txt', undefined, 'text'],
    ['alert(s) raised by Ana', 'note.txt', undefined, 'text'],
    ['let rent = 900 (a month)', 'note.txt', undefined, 'text'],
    ['New-Item request from Ana Ruiz', 'note.txt', undefined, 'text'],
    ['Remove-Item - Ana Ruiz', 'note.txt', undefined, 'text'],
    ['Start-Date $TBD for Ana Ruiz', 'note.txt', undefined, 'text'],
    ['alert(high): Ana Ruiz fell', 'note.txt', undefined, 'text'],
    ['fetch(urgent) the file of Ana Ruiz', 'note.txt', undefined, 'text'],
    ['', 'empty.txt', undefined, 'text'],
  ])('accepts %j called %s', async (content, name, mediaType, format) => {
    expect(await identify(content, name, mediaType)).toMatchObject({ format });
  });

  it.each([
    ['MZ\x90\0', 'a.pdf', undefined, 'forbidden'],
    ['\x7fELF', 'a.txt', undefined, 'forbidden'],
    ['<!-- x -->\n<!DOCTYPE html><p>', 'a.md', undefined, 'forbidden'],
    ['<?xml version="1.0"?><svg/>', 'a.xml', undefined, 'forbidden'],
    ['#!/bin/sh\nls', 'a.txt', undefined, 'forbidden'],
    ['// x\nconst a = require("b");', 'a.txt', undefined, 'forbidden'],
    ['Remove-Item -Recurse temp', 'a.txt', undefined, 'forbidden'],
    ['Get-ADUser -Filter "x"', 'a.txt', undefined, 'forbidden'],
    ['import os\nos.remove("a")', 'a.txt', undefined, 'forbidden'],
    ['import { a } from "./a"', 'a.txt', undefined, 'forbidden'],
    ['New-Item notes.txt', 'a.txt', undefined, 'forbidden'],
    ['New-Item logs -ItemType Directory', 'a.txt', undefined, 'forbidden'],
    ['Get-Process chrome, node | Stop-Process', 'a.txt', undefined, 'forbidden'],
    ['Write-Host Hello there', 'a.txt', undefined, 'forbidden'],
    ['Start-Sleep $delay\nexit', 'a.txt', undefined, 'forbidden'],
    ['Set-Acl $path $acl', 'a.txt', undefined, 'forbidden'],
    ['alert(1)', 'a.txt', undefined, 'forbidden'],
    ['alert("high: Ana")', 'a.txt', undefined, 'forbidden'],
    ['eval(code);', 'a.txt', undefined, 'forbidden'],
    ['fetch(url).then(show)', 'a.txt', undefined, 'forbidden'],
    ['hello', 'a.txt.JS ', undefined, 'forbidden'],
    ['hello', 'a.txt', 'text/html', 'forbidden'],
    ['\0\x01\x02', 'a.bin', undefined, 'unsupported'],
    ['', 'a.pdf', undefined, 'corrupt'],
    ['{\\rtf1 x}', 'a.txt', undefined, 'unsupported'],
  ])('refuses %j called %s', async (content, name, mediaType, code) => {
    await expect(identify(content, name, mediaType)).rejects.toMatchObject({ code });
  });
});
