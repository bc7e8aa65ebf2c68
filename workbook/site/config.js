// Tells VitePress how to show our pages, so that Markdown written for GitHub needs no change.

import { anchorOf } from '../course/docs/markdown.ts'

const CHINESE = {
  nav: [
    { text: '入门', link: '/zh/', activeMatch: '^/zh/(index)?$' },
    { text: '路线图', link: '/zh/roadmap' },
    { text: '课文', link: '/zh/lessons/m0-repl', activeMatch: '^/zh/lessons/' },
    { text: '从零开始', link: '/zh/from-scratch', activeMatch: '^/zh/(from-)?scratch' },
    { text: '在线练习', link: '/play/zh.html', target: '_self', noIcon: true },
  ],
  outline: { level: [2, 3], label: '本页内容' },
  docFooter: { prev: '上一页', next: '下一页' },
  sidebarMenuLabel: '目录',
  returnToTopLabel: '回到顶部',
  darkModeSwitchLabel: '外观',
}

export function configFor({ base, sidebar }) {
  // The last group is for authors, and no "next page" leads a learner into it.
  const lastForLearners = sidebar.en.at(-2).items.at(-1)?.link
  const translated = sidebar.zh.flatMap(({ items }) => items.map(({ link }) => link))
  return {
    title: 'Agent Workbook',
    description: 'Learn how Claude Code works by writing a coding agent in TypeScript.',
    base,
    srcDir: 'pages',
    head: [['link', { rel: 'icon', href: `${base}logo.svg` }]],
    ignoreDeadLinks: 'localhostLinks',
    transformPageData({ relativePath, frontmatter }) {
      const link = `/${relativePath.replace(/\.md$/, '')}`
      if (link === lastForLearners) frontmatter.next = false
      frontmatter.otherLanguage = otherLanguage(link, translated)
    },
    // With no labels, VitePress shows no switch of its own, which would lead to missing pages.
    locales: {
      root: { lang: 'en' },
      zh: { lang: 'zh-CN', themeConfig: { ...CHINESE, sidebar: sidebar.zh } },
    },
    vite: { plugins: [guardOutline] },
    markdown: {
      anchor: { slugify: anchorOf },
      attrs: { disable: true },
      codeTransformers: [patchLines, transcriptOutput, tableCells],
      config: renderAsGitHubDoes,
    },
    themeConfig: {
      logo: '/logo.svg',
      sidebar: sidebar.en,
      outline: [2, 3],
      nav: [
        { text: 'Start', link: '/start' },
        { text: 'Roadmap', link: '/roadmap' },
        { text: 'Lessons', link: '/lessons/m0-repl', activeMatch: '^/(lessons|changes)/' },
        { text: 'Electives', link: '/electives', activeMatch: '^/electives' },
        { text: 'From scratch', link: '/from-scratch', activeMatch: '^/(from-)?scratch' },
        {
          text: 'More',
          items: [
            { text: 'Playground', link: '/play/index.html', target: '_self', noIcon: true },
            { text: 'Traces', link: '/traces/m1' },
            { text: 'Claude Code', link: '/claude-code' },
            { text: 'Glossary', link: '/glossary' },
            { text: 'Reference', link: '/reference/wb' },
          ],
        },
      ],
      footer: { message: 'MIT licence. Not affiliated with Anthropic.' },
    },
  }
}

/** The same page in the other language, or the Chinese opening page if it has no translation. */
function otherLanguage(link, translated) {
  if (link.startsWith('/zh/')) {
    return { text: 'English', lang: 'en', link: link === '/zh/index' ? '/start' : link.slice(3) }
  }
  const twin = `/zh${link}`
  return { text: '中文', lang: 'zh-CN', link: translated.includes(twin) ? twin : '/zh/index' }
}

/** VitePress 1.6 marks the outline 100 ms after a scroll, and throws if the reader has left by then. */
const guardOutline = {
  name: 'guard-outline',
  transform(code, id) {
    if (!id.includes('composables/outline.js')) return undefined
    const guarded = code.replace('function setActiveLink() {', '$& if (!marker.value) return;')
    if (guarded === code) this.error('This VitePress has changed. Update guardOutline, or drop it.')
    return guarded
  },
}

function renderAsGitHubDoes({ renderer: { rules }, utils }) {
  const { fence } = rules
  // Colouring code is most of a build's work, and each page is rendered more than once.
  const coloured = new Map()
  rules.fence = (tokens, index, ...rest) => {
    const { info, content } = tokens[index]
    if (info.trim() === 'mermaid') {
      return `<MermaidDiagram source="${encodeURIComponent(content)}" />`
    }
    const key = `${info}\n${content}`
    if (!coloured.has(key)) coloured.set(key, fence(tokens, index, ...rest))
    // Copy drops the `$ ` and the last newline only in a block that it takes for a shell's.
    return coloured.get(key).replace(/^<div class="language-console/, '<div class="language-sh')
  }
  // Vue would evaluate any {{ … }} in it.
  rules.code_inline = (tokens, index) =>
    `<code v-pre>${utils.escapeHtml(tokens[index].content)}</code>`
}

/** A fence marked `patch` keeps its language's colours, and its + and - become backgrounds. */
const patchLines = {
  preprocess(code, { meta }) {
    if (meta?.__raw !== 'patch') return code
    this.meta.signs = code.split('\n').map((line) => line[0])
    return code.replace(/^./gm, '')
  },
  line(node, number) {
    const change = { '+': 'add', '-': 'remove' }[this.meta.signs?.[number - 1]]
    if (change) this.addClassToHast(node, ['diff', change])
  },
}

/** A transcript's first line is its command. Copy leaves out the rest, which a shell would run too. */
const transcriptOutput = {
  line(node, number) {
    if (this.options.lang === 'console' && number > 1) this.addClassToHast(node, 'vp-copy-ignore')
  },
}

/** Cuts each row of a printed table into its cells, so that a phone can fit them to its width. */
const tableCells = {
  line(node, number) {
    const line = this.source.split('\n')[number - 1]
    if (!/^\$ \.\/wb (lab|compare)/.test(this.source) || !/^ {2}.*\S {2,}[^ █]/.test(line)) return
    const cells = line.split(/(?<=\S)(?= {2})|(?<=^ {6})(?= )/)
    node.children = cells.map((value) => ({
      type: 'element',
      tagName: 'span',
      properties: { class: 'cell' },
      children: [{ type: 'text', value }],
    }))
  },
}
