// VitePress's own theme, with our colours, a home page, diagrams and search.

import DefaultTheme from 'vitepress/theme'
import { h } from 'vue'
import HomePage from './HomePage.vue'
import MermaidDiagram from './MermaidDiagram.vue'
import SearchBox from './SearchBox.vue'
import './book.css'
import './home.css'
import './search.css'

export default {
  extends: DefaultTheme,
  Layout: () => h(DefaultTheme.Layout, null, { 'nav-bar-content-before': () => h(SearchBox) }),
  enhanceApp({ app }) {
    app.component('HomePage', HomePage).component('MermaidDiagram', MermaidDiagram)
  },
}
